import { mkdirSync, renameSync, symlinkSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { generate } from 'selfsigned';
import { writeFiles } from './process.js';

const EC = { keyType: 'ec', algorithm: 'sha256' };

export async function certificateAuthority(name = 'test CA') {
  const extensions = [
    { name: 'basicConstraints', cA: true, critical: true },
    { name: 'keyUsage', keyCertSign: true, digitalSignature: true, critical: true },
  ];
  const root = await generate([{ name: 'commonName', value: name }], { ...EC, extensions });
  return {
    cert: root.cert,
    async issue({ days = 30, names = ['localhost', 'skewguard.skewguard.svc'] } = {}) {
      const leaf = await generate([{ name: 'commonName', value: names[0] }], {
        ...EC,
        ca: { key: root.private, cert: root.cert },
        notBeforeDate: new Date(Date.now() - 10 * 86_400_000),
        notAfterDate: new Date(Date.now() + days * 86_400_000),
        extensions: [
          { name: 'extKeyUsage', serverAuth: true, clientAuth: true },
          {
            name: 'subjectAltName',
            altNames: [...names.map((value) => ({ type: 2, value })), { type: 7, ip: '127.0.0.1' }],
          },
        ],
      });
      return { cert: leaf.cert, key: leaf.private };
    },
  };
}

let generation = 0;

/** Writes a Secret into a folder as kubelet does: a new hidden folder, then an atomic swap of the `..data` link. */
export function projectSecret(folder, { cert, key }) {
  const data = `..generation_${generation++}`;
  const files = { 'tls.crt': cert, 'tls.key': key };
  mkdirSync(folder, { recursive: true });
  writeFiles(join(folder, data), files);
  symlinkSync(data, join(folder, '..data_tmp'));
  renameSync(join(folder, '..data_tmp'), join(folder, '..data'));
  for (const name of Object.keys(files)) {
    if (!existsSync(join(folder, name))) symlinkSync(join('..data', name), join(folder, name));
  }
  return [`--tls-cert-file=${join(folder, 'tls.crt')}`, `--tls-private-key-file=${join(folder, 'tls.key')}`];
}
