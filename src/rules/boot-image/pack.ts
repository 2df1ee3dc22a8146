import type { Pack } from '../types.js';
import { automaticInSpec } from './automatic-in-spec.js';
import { automaticNeedsAll } from './automatic-needs-all.js';
import { enforcementOff } from './enforcement-off.js';
import { mode } from './mode.js';
import { newerThanCluster } from './newer-than-cluster.js';
import { oneVersion } from './one-version.js';
import { outOfSkew } from './out-of-skew.js';
import { MANAGED_BOOT_IMAGES, MANUAL, MANUAL_MODE, MODE, OCP_FIELD, RHCOS_FIELD, SKEW } from './spec.js';
import { unsupportedPlatform } from './unsupported-platform.js';
import { versionFormat } from './version-format.js';

export const bootImagePack: Pack = {
  id: 'boot-image',
  settingsKey: 'bootImage',
  resource: {
    group: 'operator.openshift.io',
    version: 'v1',
    kind: 'MachineConfiguration',
    plural: 'machineconfigurations',
  },
  rules: [
    automaticInSpec,
    mode,
    oneVersion,
    versionFormat,
    automaticNeedsAll,
    outOfSkew,
    enforcementOff,
    newerThanCluster,
    unsupportedPlatform,
  ],
  keySets: [
    { path: ['spec'], keys: ['bootImageSkewEnforcement', 'managedBootImages'], closed: false },
    { path: MANAGED_BOOT_IMAGES, keys: ['machineManagers'], closed: false },
    { path: SKEW, keys: ['mode', 'manual'], closed: true },
    { path: MANUAL, keys: ['mode', 'ocpVersion', 'rhcosVersion'], closed: true },
  ],
  prunableFields: [SKEW],
  stringFields: () => [MODE, MANUAL_MODE, OCP_FIELD.path, RHCOS_FIELD.path],
};
