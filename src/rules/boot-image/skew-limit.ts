import { parseRelease } from '../release-version.js';
import type { Settings } from '../settings.js';
import { type BootImageVersion, OCP_FIELD } from './spec.js';
import { parseOcpVersion, parseRhcosVersion } from './versions.js';

/** How a boot image falls short, such as `OCP 4.10.3 is below 4.13.0`. Undefined if it does not. */
export function shortfall({ field, text }: BootImageVersion, { bootImage }: Settings): string | undefined {
  const isOcp = field === OCP_FIELD;
  const version = isOcp ? parseOcpVersion(text) : parseRhcosVersion(text)?.rhel;
  const limit = parseRelease(isOcp ? bootImage.minOcpVersion : `${bootImage.minRhelVersion}.0`);
  if (!version || !limit || version.compare(limit) >= 0) return undefined;
  return isOcp
    ? `OCP ${text} is below ${bootImage.minOcpVersion}`
    : `RHEL ${version.major}.${version.minor} is below ${bootImage.minRhelVersion}`;
}
