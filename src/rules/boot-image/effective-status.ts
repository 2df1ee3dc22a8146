import { at, listAt, sameValue } from '../fields.js';
import type { KubeObject, RuleContext } from '../types.js';
import { clusterVersionsOf, platformOf, updatesByDefault } from './platform.js';
import {
  type BootImageVersion,
  declaredVersion,
  fits,
  isMachineSetsManager,
  MACHINE_MANAGERS,
  MANAGED_BOOT_IMAGES,
  MODE,
  OCP_FIELD,
  SKEW,
  STORED_MODE,
  VERSION_FIELDS,
} from './spec.js';

export interface EffectiveStatus {
  readonly mode: 'Automatic' | 'Manual' | 'None';
  readonly version?: BootImageVersion | undefined;
  readonly source: 'spec' | 'stored status' | 'install version' | 'single-node control plane';
}

/** The status that the Machine Config Operator will derive, or undefined where that cannot be told. */
export function effectiveStatus(context: RuleContext): EffectiveStatus | undefined {
  const { object, related } = context;
  if (at(object, SKEW) !== undefined) return fromSpec(object);

  const platform = platformOf(related);
  if (platform?.isSingleNode) return { mode: 'None', source: 'single-node control plane' };
  const versions = clusterVersionsOf(related);
  // On bare metal the mode depends on how the cluster was provisioned, which only the operator knows.
  if (!platform || !versions || platform.name === 'BareMetal') {
    return storedStillHolds(context) ? fromStoredStatus(context.storedStatus) : undefined;
  }

  const installed = { field: OCP_FIELD, text: versions.installed.version };
  const isAutomatic = platform.canUpdateBootImages && (selectsAll(object) ?? updatesByDefault(platform, versions));
  if (!isAutomatic) return { mode: 'Manual', version: installed, source: 'install version' };
  const stored = fromStoredStatus(context.storedStatus);
  return stored?.mode === 'Automatic' ? stored : { mode: 'Automatic', version: installed, source: 'install version' };
}

function fromSpec(object: KubeObject): EffectiveStatus | undefined {
  if (at(object, MODE) === 'None') return { mode: 'None', source: 'spec' };
  const version = declaredVersion(object);
  return version && { mode: 'Manual', version, source: 'spec' };
}

function fromStoredStatus(status: unknown): EffectiveStatus | undefined {
  const mode = at(status, STORED_MODE);
  if (mode !== 'Automatic' && mode !== 'Manual' && mode !== 'None') return undefined;
  const recorded = at(status, ['bootImageSkewEnforcementStatus', mode.toLowerCase()]);
  // Where both are recorded, the operator compares the OCP version, which is listed first.
  const [version] = VERSION_FIELDS.flatMap((field) => {
    const text = at(recorded, [field.key]);
    return fits(field, text) ? [{ field, text }] : [];
  });
  return { mode, version, source: 'stored status' };
}

/** The stored status describes the old spec, so it says nothing once a write changes what it came from. */
function storedStillHolds({ object, oldObject }: RuleContext): boolean {
  return !oldObject || [SKEW, MANAGED_BOOT_IMAGES].every((path) => sameValue(at(object, path), at(oldObject, path)));
}

/** Whether the spec has every machine set updated. Undefined if it leaves that to the platform. */
function selectsAll(object: KubeObject): boolean | undefined {
  if (at(object, MACHINE_MANAGERS) === undefined) return undefined;
  const managers = listAt(object, MACHINE_MANAGERS);
  if (managers.length === 0) return false;
  const machineSets = managers.find(isMachineSetsManager);
  return machineSets === undefined ? undefined : at(machineSets, ['selection', 'mode']) === 'All';
}
