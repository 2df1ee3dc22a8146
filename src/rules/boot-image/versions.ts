import type SemVer from 'semver/classes/semver.js';
import { parseRelease } from '../release-version.js';

// Exactly what the CRD accepts, its length limits included.
export const OCP_FORMAT = /^(?!.{11})\d+\.\d+\.\d+$/;
export const RHCOS_FORMAT = /^(?!.{22})(\d+)\.(\d+)\.(\d{8}|\d{12})-\d+$/;

export interface RhcosVersion {
  /** Undefined when a legacy version packs no RHEL version that can be read. */
  readonly rhel: SemVer | undefined;
  /** YYYY-MM-DD, as written: the CRD does not check it against the calendar. */
  readonly buildDay: string;
}

/** Parses x.y.z in at most 10 characters. */
export function parseOcpVersion(text: unknown): SemVer | undefined {
  return typeof text === 'string' && OCP_FORMAT.test(text) ? parseRelease(text) : undefined;
}

/**
 * `9.6.20251023-0` is RHEL 9.6. With a 12-digit stamp the second number packs the RHEL version, first
 * digit major: `411.86.202308081056-0` is 8.6.
 */
export function parseRhcosVersion(text: unknown): RhcosVersion | undefined {
  const match = typeof text === 'string' ? RHCOS_FORMAT.exec(text) : null;
  if (!match) return undefined;
  const [, first = '', second = '', stamp = ''] = match;
  const rhel = stamp.length === 8 ? `${first}.${second}` : `${second.slice(0, 1)}.${second.slice(1)}`;
  return {
    rhel: parseRelease(`${rhel}.0`),
    buildDay: `${stamp.slice(0, 4)}-${stamp.slice(4, 6)}-${stamp.slice(6, 8)}`,
  };
}
