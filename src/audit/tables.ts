import { OCP_FIELD } from '../rules/boot-image/spec.js';
import { ageInDays } from '../rules/node-image/pins.js';
import type { Settings } from '../rules/settings.js';
import { type Inventory, type PendingInvocation, secondsWaited } from './inventory.js';

export type Cell = string | number | undefined;

/** A table for each kind present, as rows that begin with the header. */
export function inventoryTables(inventory: Inventory, settings: Settings, now: Date): Record<string, Cell[][]> {
  const tables = {
    'Boot image': bootImageRows(inventory),
    'Node classes': nodeClassRows(inventory, settings, now),
    'Pending job invocations': invocationRows(inventory, now),
  };
  return Object.fromEntries(Object.entries(tables).filter(([, rows]) => rows.length > 1));
}

function bootImageRows({ bootImages }: Inventory): Cell[][] {
  const rows = bootImages.map(({ name, effective, upgradeable: { status, reason, message } }) => [
    name,
    effective?.mode ?? 'unknown',
    effective?.version && `${effective.version.field === OCP_FIELD ? 'OCP' : 'RHCOS'} ${effective.version.text}`,
    effective?.source,
    `Upgradeable=${status}`,
    `${reason}: ${message}`,
  ]);
  return [['NAME', 'MODE', 'VERSION', 'FROM', 'PREDICTED', 'REASON'], ...rows];
}

function nodeClassRows({ nodeClasses }: Inventory, settings: Settings, now: Date): Cell[][] {
  const rows = nodeClasses.map(({ name, pin, resolved, judged, nodeClaims }) => {
    const age = judged && ageInDays(judged, now);
    const isWithin = age !== undefined && age <= settings.nodeImage.supportWindowDays ? 'True' : 'False';
    return [
      name,
      pin,
      resolved?.text,
      judged?.releaseDay,
      age === undefined ? undefined : `${age}d`,
      age === undefined ? 'Unknown' : isWithin,
      nodeClaims && `${nodeClaims.drifted}/${nodeClaims.total}`,
    ];
  });
  return [['NAME', 'PIN', 'RESOLVED', 'RELEASED', 'AGE', 'ImageWithinSupportWindow', 'DRIFTED'], ...rows];
}

function invocationRows({ invocations }: Inventory, now: Date): Cell[][] {
  const rows = invocations.map((invocation) => [
    invocation.namespace,
    invocation.name,
    invocation.expectedTag,
    describeImages(invocation),
    formatDuration(secondsWaited(invocation, now)),
  ]);
  return [['NAMESPACE', 'NAME', 'EXPECTED TAG', 'ACTUAL IMAGE', 'WAITED'], ...rows];
}

function describeImages({ app, images }: PendingInvocation): string {
  if (app === 'found') return images.join(', ') || '(no such job)';
  return app === 'absent' ? '(no ClowdApp)' : '(unknown)';
}

function formatDuration(seconds: number): string {
  const [minutes, hours, days] = [Math.floor(seconds / 60), Math.floor(seconds / 3600), Math.floor(seconds / 86_400)];
  if (days > 0) return `${days}d${hours % 24}h`;
  if (hours > 0) return `${hours}h${minutes % 60}m`;
  return minutes > 0 ? `${minutes}m` : `${seconds}s`;
}
