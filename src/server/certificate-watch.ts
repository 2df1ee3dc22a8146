import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { type Certificate, type Pems, readPems, type TlsFiles, toCertificate } from './certificate.js';

// Polling, since a file watch follows the old inode when kubelet swaps the `..data` symlink.
const POLL_MS = 1000;

export interface CertificateWatch {
  readonly files: TlsFiles;
  readonly serving: Pems;
  readonly onChange: (certificate: Certificate) => void;
  /** Called once for each bad state of the files. */
  readonly onRefused: (cause: string) => void;
  readonly signal: AbortSignal;
}

/** Never rejects. */
export async function watchCertificate({
  files,
  serving,
  onChange,
  onRefused,
  signal,
}: CertificateWatch): Promise<void> {
  let previous: Pems | string = serving;
  let handled: Pems | string = serving;
  while (await sleep(POLL_MS, true, { signal }).catch(() => false)) {
    const current = await readPems(files).catch((error: unknown) => (error as Error).message);
    // A swap between our reads of the two files looks like a mismatch, so a state must be seen twice.
    const isSettled = isDeepStrictEqual(current, previous);
    previous = current;
    if (!isSettled || isDeepStrictEqual(current, handled)) continue;
    handled = current;
    try {
      if (typeof current === 'string') onRefused(current);
      else onChange(toCertificate(current, files));
    } catch (error) {
      onRefused((error as Error).message);
    }
  }
}
