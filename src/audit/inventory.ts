import { type BootImagePrediction, predictBootImage } from '../rules/boot-image/upgradeable.js';
import { found, NAME, NAMESPACE, stringAt } from '../rules/fields.js';
import { EXPECTED_TAG, isPending, namedJobs } from '../rules/job-image/invocation.js';
import { tagFormat } from '../rules/job-image/tag-format.js';
import { waiting } from '../rules/job-image/waiting.js';
import { type NodeClassHealth, nodeClassHealth } from '../rules/node-image/health.js';
import type { RuleContext } from '../rules/types.js';

export interface PendingInvocation {
  readonly namespace: string;
  readonly name: string;
  readonly expectedTag: string | undefined;
  readonly images: readonly string[];
  readonly app: 'found' | 'absent' | 'unknown';
  /** Held back by its tag, rather than just not started yet. */
  readonly isWaiting: boolean;
  readonly created: Date;
}

/** What a sweep saw, without the objects themselves. */
export interface Inventory {
  readonly bootImages: (BootImagePrediction & { readonly name: string })[];
  readonly nodeClasses: (NodeClassHealth & { readonly name: string })[];
  readonly invocations: PendingInvocation[];
}

export function emptyInventory(): Inventory {
  return { bootImages: [], nodeClasses: [], invocations: [] };
}

export function addToInventory(inventory: Inventory, context: RuleContext): void {
  const name = stringAt(context.object, NAME) ?? '';
  switch (context.pack.settingsKey) {
    case 'bootImage':
      inventory.bootImages.push({ name, ...predictBootImage(context) });
      break;
    case 'nodeImage':
      inventory.nodeClasses.push({ name, ...nodeClassHealth(context) });
      break;
    case 'jobImage':
      if (isPending(context)) inventory.invocations.push(describePending(name, context));
  }
}

export function secondsWaited({ created }: PendingInvocation, now: Date): number {
  return Math.max(0, Math.floor((now.getTime() - created.getTime()) / 1000));
}

function describePending(name: string, context: RuleContext): PendingInvocation {
  const { object, related, now } = context;
  const jobs = namedJobs(object, found(related.clowdApp) ?? {});
  return {
    namespace: stringAt(object, NAMESPACE) ?? '',
    name,
    expectedTag: stringAt(object, EXPECTED_TAG),
    images: [...new Set(jobs.flatMap(({ definition }) => definition?.image ?? []))],
    app: related.clowdApp?.state ?? 'unknown',
    isWaiting: waiting.check(context).length > 0 || isStuckOnMalformedTag(context),
    created: new Date(stringAt(object, ['metadata', 'creationTimestamp']) ?? now),
  };
}

/** One can be stored from before skewguard was installed, or from while it was down. */
function isStuckOnMalformedTag(context: RuleContext): boolean {
  return tagFormat.check(context).length > 0;
}
