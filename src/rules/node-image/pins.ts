import { daysBetween, parseDay } from '../dates.js';
import { at, listAt } from '../fields.js';
import type { KubeObject, Path } from '../types.js';
import { compareNodeImages, type NodeImageVersion, parseNodeImageVersion, versionOfImage } from './versions.js';

export const IMAGE_VERSION: Path = ['spec', 'imageVersion'];
export const VERSIONS: Path = ['spec', 'versions'];
export const NODE_IMAGE_VERSION: Path = [...VERSIONS, 'nodeImageVersion'];
export const KUBERNETES_VERSION: Path = [...VERSIONS, 'kubernetesVersion'];
export const PIN_FIELDS: readonly Path[] = [IMAGE_VERSION, NODE_IMAGE_VERSION];

export interface ImageAt {
  readonly path: Path;
  readonly version: NodeImageVersion;
}

/** Parses a value for one of the two pin fields. Only `nodeImageVersion` takes a security-patch date. */
export function parsePin(value: unknown, field: Path): NodeImageVersion | undefined {
  const version = parseNodeImageVersion(value);
  return version?.securityPatchDay && field !== NODE_IMAGE_VERSION ? undefined : version;
}

export function pinAt(object: KubeObject, field: Path): NodeImageVersion | undefined {
  return parsePin(at(object, field), field);
}

export function isPinned(object: KubeObject): boolean {
  return PIN_FIELDS.some((field) => at(object, field) !== undefined);
}

/** The well-formed pins. The same version in both fields counts once. */
export function wellFormedPins(object: KubeObject): ImageAt[] {
  const pins = PIN_FIELDS.flatMap((path) => {
    const version = pinAt(object, path);
    return version ? [{ path, version }] : [];
  });
  return pins[0]?.version.text === pins[1]?.version.text ? pins.slice(0, 1) : pins;
}

/** The pins that could name a real image. Most rules have nothing to add about any other. */
export function plausiblePins(object: KubeObject, now: Date): ImageAt[] {
  return wellFormedPins(object).filter(({ version }) => impossibleDate(version, now) === undefined);
}

export function impossibleDate(version: NodeImageVersion, now: Date): string | undefined {
  for (const day of [version.releaseDay, version.securityPatchDay]) {
    if (day === undefined) continue;
    const date = parseDay(day);
    if (!date) return `${day} is not on the calendar`;
    // An image can be released on a day that has not begun in UTC.
    if (daysBetween(now, date) > 1) return `${day} is in the future`;
  }
  return undefined;
}

/** The images that Karpenter resolved for a class, oldest first. */
export function resolvedImages(status: unknown): ImageAt[] {
  return listAt(status, ['images'])
    .flatMap((image, index) => {
      const version = versionOfImage(at(image, ['id']));
      return version ? [{ path: ['status', 'images', index, 'id'], version }] : [];
    })
    .sort((a, b) => compareNodeImages(a.version, b.version));
}

export function ageInDays({ released }: NodeImageVersion, now: Date): number | undefined {
  return released && daysBetween(released, now);
}
