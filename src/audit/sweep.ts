import { type Api, hasStatus } from '../cluster/api.js';
import { list } from '../cluster/list.js';
import { asServed, pathOf } from '../cluster/paths.js';
import { relatedReader, SWEEP_READS } from '../cluster/related-reader.js';
import { contextOf, evaluate } from '../rules/engine.js';
import { NAMESPACE, stringAt } from '../rules/fields.js';
import { isPending } from '../rules/job-image/invocation.js';
import { jobImagePack } from '../rules/job-image/pack.js';
import type { Settings } from '../rules/settings.js';
import type { Finding, KubeObject, Pack, RelatedKey, RuleContext } from '../rules/types.js';

export interface SweepOptions {
  readonly api: Api;
  readonly settings: Settings;
  readonly now: Date;
  /** Narrows the namespaced kinds. */
  readonly namespace?: string | undefined;
}

export interface Audited {
  readonly context: RuleContext;
  readonly findings: readonly Finding[];
}

// The tables and gauges need these even where no rule does.
const RELATED: Readonly<Record<Pack['settingsKey'], (object: KubeObject) => RelatedKey[]>> = {
  bootImage: () => ['infrastructure', 'clusterVersion'],
  nodeImage: () => ['nodeClaims'],
  jobImage: (object) => (isPending({ object, storedStatus: object.status }) ? ['clowdApp'] : []),
};

/** Runs the rules over every object of a pack's kind. A kind that the cluster lacks has none. */
export async function* sweep(pack: Pack, { api, settings, now, namespace }: SweepOptions): AsyncGenerator<Audited> {
  const resource = await asServed(api, pack.resource);
  if (!resource) return;
  const readRelated = relatedReader(api, SWEEP_READS);
  try {
    for await (const object of list(api, pathOf(resource, pack === jobImagePack ? { namespace } : {}))) {
      const related = await readRelated(RELATED[pack.settingsKey](object), object, stringAt(object, NAMESPACE));
      const evaluation = { object, related, isAudit: true, settings, now };
      const context = contextOf(evaluation);
      if (context) yield { context, findings: evaluate(evaluation) };
    }
  } catch (error) {
    if (!hasStatus(error, 404)) throw error;
  }
}
