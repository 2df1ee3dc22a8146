import { parseDay } from '../dates.js';

const CURRENT =
  /^(?<base>(?<year>\d{4})(?<month>\d\d)\.(?<day>\d\d)\.(?<patch>\d+))(?:-(?<patched>\d{4}\.\d\d\.\d\d))?$/;
const LEGACY = /^(?<base>(?<year>\d{4})\.(?<month>\d\d)\.(?<day>\d\d))(?:-(?<patched>\d{4}\.\d\d\.\d\d))?$/;
const AT_END_OF_IMAGE_NAME = /(?:^|[-/v])((?:\d{6}\.\d\d\.\d{1,9}|\d{4}\.\d\d\.\d\d)(?:-\d{4}\.\d\d\.\d\d)?)$/i;

/** Not semver: `202510.09.0` has a leading zero. */
export interface NodeImageVersion {
  readonly text: string;
  /** `text` without its security-patch date. */
  readonly base: string;
  readonly isLegacy: boolean;
  /** YYYY-MM-DD, as written. */
  readonly releaseDay: string;
  /** Undefined if the calendar has no such day. */
  readonly released: Date | undefined;
  readonly patch: number;
  /** YYYY-MM-DD, as written. */
  readonly securityPatchDay: string | undefined;
}

/** Parses `202604.24.0` or the legacy `2022.10.03`, with or without a security-patch date. */
export function parseNodeImageVersion(text: unknown): NodeImageVersion | undefined {
  if (typeof text !== 'string') return undefined;
  const groups = (CURRENT.exec(text) ?? LEGACY.exec(text))?.groups;
  if (!groups) return undefined;
  const { base = '', year = '', month = '', day = '', patch, patched } = groups;
  const releaseDay = `${year}-${month}-${day}`;
  return {
    text,
    base,
    isLegacy: patch === undefined,
    releaseDay,
    released: parseDay(releaseDay),
    patch: Number(patch ?? 0),
    securityPatchDay: patched?.replaceAll('.', '-'),
  };
}

/** The version that ends an image ID, or a name such as `AKSUbuntu-2204gen2containerd-202604.24.0`. */
export function versionOfImage(image: unknown): NodeImageVersion | undefined {
  return typeof image === 'string' ? parseNodeImageVersion(AT_END_OF_IMAGE_NAME.exec(image)?.[1]) : undefined;
}

/** Orders by release date, then patch, then security-patch date where both have one. */
export function compareNodeImages(a: NodeImageVersion, b: NodeImageVersion): number {
  const bySecurityPatch =
    a.securityPatchDay && b.securityPatchDay ? a.securityPatchDay.localeCompare(b.securityPatchDay) : 0;
  return a.releaseDay.localeCompare(b.releaseDay) || a.patch - b.patch || bySecurityPatch;
}
