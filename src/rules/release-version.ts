import SemVer from 'semver/classes/semver.js';

// Nine digits stay inside the integers that semver accepts.
const RELEASE = /^(\d{1,9})\.(\d{1,9})\.(\d{1,9})$/;

/** Parses x.y.z. Unlike semver, and like the CRDs, it accepts leading zeros. */
export function parseRelease(text: unknown): SemVer | undefined {
  const match = typeof text === 'string' ? RELEASE.exec(text) : null;
  if (!match) return undefined;
  return new SemVer(`${Number(match[1])}.${Number(match[2])}.${Number(match[3])}`);
}

/** Parses a version that a cluster reports, such as `v1.33.2` or `4.22.0-rc.1`, cut to x.y.z. */
export function parseReported(text: unknown): SemVer | undefined {
  return typeof text === 'string' ? parseRelease(/^v?(\d+\.\d+\.\d+)/.exec(text)?.[1]) : undefined;
}
