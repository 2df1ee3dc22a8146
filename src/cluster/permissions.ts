import { relatedResources, SINGLETON_NAMES } from '../rules/related.js';
import type { Pack, Resource } from '../rules/types.js';

export const EVENTS: Resource = { group: '', kind: 'Event', plural: 'events' };

export interface Permission {
  readonly verb: 'get' | 'list' | 'create';
  readonly resource: Resource;
  readonly name?: string;
}

const RELATED_READS: Readonly<Record<Pack['settingsKey'], readonly Permission[]>> = {
  bootImage: [
    { verb: 'get', resource: relatedResources.infrastructure, name: SINGLETON_NAMES.infrastructure },
    { verb: 'get', resource: relatedResources.clusterVersion, name: SINGLETON_NAMES.clusterVersion },
  ],
  nodeImage: [{ verb: 'list', resource: relatedResources.nodeClaims }],
  jobImage: [{ verb: 'get', resource: relatedResources.clowdApp }],
};

/** Everything that `serve` asks of a cluster for these packs. */
export function permissionsFor(packs: readonly Pack[], { sweeps }: { readonly sweeps: boolean }): Permission[] {
  const forAdmission = packs.flatMap((pack) => RELATED_READS[pack.settingsKey]);
  const forSweeps: Permission[] = [
    ...packs.map(({ resource }): Permission => ({ verb: 'list', resource })),
    { verb: 'create', resource: EVENTS },
  ];
  return sweeps ? [...forAdmission, ...forSweeps] : forAdmission;
}
