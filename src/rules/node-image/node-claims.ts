import { at } from '../fields.js';
import type { KubeObject } from '../types.js';
import { compareNodeImages, type NodeImageVersion, versionOfImage } from './versions.js';

/** Whether a node runs none of these versions. One that has not launched yet runs nothing. */
export function runsAnotherVersion(nodeClaim: KubeObject, wanted: readonly NodeImageVersion[]): boolean {
  const running = versionOfImage(at(nodeClaim, ['status', 'imageID']));
  return running !== undefined && wanted.every((version) => compareNodeImages(running, version) !== 0);
}
