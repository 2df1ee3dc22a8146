import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { readPems, type TlsFiles, toCertificate } from './certificate.js';

/** The localhost certificate in a folder. It is made anew if it is missing, broken or expired. */
export async function devCertificate(folder: string): Promise<TlsFiles> {
  const files = { cert: join(folder, 'localhost.crt'), key: join(folder, 'localhost.key') };
  const existing = await readPems(files)
    .then((pems) => toCertificate(pems, files))
    .catch(() => undefined);
  if (existing) return files;

  const { generate } = await import('selfsigned');
  const pems = await generate([{ name: 'commonName', value: 'skewguard development' }], {
    keyType: 'ec',
    algorithm: 'sha256',
    extensions: [
      { name: 'basicConstraints', cA: false },
      { name: 'extKeyUsage', serverAuth: true },
      {
        name: 'subjectAltName',
        altNames: [
          { type: 2, value: 'localhost' },
          { type: 7, ip: '127.0.0.1' },
          { type: 7, ip: '::1' },
        ],
      },
    ],
  });
  await mkdir(folder, { recursive: true });
  await writeFile(files.key, pems.private, { mode: 0o600 });
  await writeFile(files.cert, pems.cert);
  return files;
}
