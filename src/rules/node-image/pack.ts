import type { Pack } from '../types.js';
import { kubernetesVersion } from './kubernetes-version.js';
import { legacyFormat } from './legacy-format.js';
import { pinFields } from './pin-fields.js';
import { KUBERNETES_VERSION, PIN_FIELDS, VERSIONS } from './pins.js';
import { releaseDate } from './release-date.js';
import { replacesNodes } from './replaces-nodes.js';
import { rollbackTarget } from './rollback-target.js';
import { supportWindow } from './support-window.js';
import { unknownVersion } from './unknown-version.js';
import { versionFormat } from './version-format.js';

export const nodeImagePack: Pack = {
  id: 'node-image',
  settingsKey: 'nodeImage',
  resource: { group: 'karpenter.azure.com', kind: 'AKSNodeClass', plural: 'aksnodeclasses' },
  rules: [
    versionFormat,
    legacyFormat,
    releaseDate,
    supportWindow,
    unknownVersion,
    replacesNodes,
    pinFields,
    kubernetesVersion,
    rollbackTarget,
  ],
  keySets: [
    { path: ['spec'], keys: ['imageVersion', 'versions'], closed: false },
    { path: VERSIONS, keys: ['kubernetesVersion', 'nodeImageVersion'], closed: true },
  ],
  prunableFields: PIN_FIELDS,
  stringFields: () => [...PIN_FIELDS, KUBERNETES_VERSION],
};
