import type SemVer from 'semver/classes/semver.js';
import { at, found, listAt, stringAt } from '../fields.js';
import { parseReported } from '../release-version.js';
import type { Related } from '../types.js';

export interface Platform {
  readonly name: string;
  readonly isSingleNode: boolean;
  readonly canUpdateBootImages: boolean;
}

export interface ClusterVersions {
  readonly installed: SemVer;
  readonly current: SemVer;
  /** The newest that the cluster has run or is moving to. */
  readonly newest: SemVer;
}

/** The first release that blocks upgrades on skew, and that updates vSphere and Azure by default. */
export const ENFORCED_FROM = '4.22.0';

const UPDATED_BY_DEFAULT = ['AWS', 'GCP'];
const UPDATED_BY_DEFAULT_FROM_4_22 = ['VSphere', 'Azure'];

export function platformOf(related: Related): Platform | undefined {
  const status = found(related.infrastructure)?.status;
  const type = stringAt(status, ['platformStatus', 'type']);
  if (!type) return undefined;
  const isAzureStack = type === 'Azure' && at(status, ['platformStatus', 'azure', 'cloudName']) === 'AzureStackCloud';
  const name = isAzureStack ? 'Azure Stack' : type;
  return {
    name,
    isSingleNode: at(status, ['controlPlaneTopology']) === 'SingleReplica',
    canUpdateBootImages: UPDATED_BY_DEFAULT.includes(name) || UPDATED_BY_DEFAULT_FROM_4_22.includes(name),
  };
}

export function updatesByDefault(platform: Platform, versions: ClusterVersions): boolean {
  return UPDATED_BY_DEFAULT.includes(platform.name) || versions.current.compare(ENFORCED_FROM) >= 0;
}

export function clusterVersionsOf(related: Related): ClusterVersions | undefined {
  const status = found(related.clusterVersion)?.status;
  // Newest first.
  const history = listAt(status, ['history']).flatMap((entry) => {
    const version = parseReported(at(entry, ['version']));
    return version ? [{ version, completed: at(entry, ['state']) === 'Completed' }] : [];
  });
  const current = parseReported(at(status, ['desired', 'version'])) ?? history[0]?.version;
  if (!current) return undefined;
  const install = history.findLast((entry) => entry.completed) ?? history.at(-1);
  return {
    installed: install?.version ?? current,
    current,
    newest: history.reduce((newest, { version }) => (version.compare(newest) > 0 ? version : newest), current),
  };
}

/** False only for a cluster known to be too old to enforce the skew limit. */
export function mayEnforce(related: Related): boolean {
  return (clusterVersionsOf(related)?.current.compare(ENFORCED_FROM) ?? 0) >= 0;
}
