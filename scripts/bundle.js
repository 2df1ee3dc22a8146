// Bundles the command line, after tsc has built the library. Loading some 250 small modules one by one
// takes several times as long as checking a file, and `check` runs in every pre-commit hook.
import { chmodSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { configSchema } from '../dist/config/schema.js';

// What only a server or a cluster command needs stays an ordinary dependency.
const external = ['@kubernetes/client-node', 'fastify', 'pino', 'prom-client', 'selfsigned', 'write-file-atomic'];

rmSync('dist/bin', { recursive: true, force: true });
const { metafile } = await build({
  entryPoints: { skewguard: 'dist/cli/main.js' },
  outdir: 'dist/bin',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20.19',
  external,
  metafile: true,
  // The CommonJS packages in the bundle require Node's own modules.
  banner: {
    js: "import { createRequire as makeRequire } from 'node:module'; const require = makeRequire(import.meta.url);",
  },
});
chmodSync('dist/bin/skewguard.js', 0o755);

const bundled = new Set(
  Object.keys(metafile.inputs).flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []),
);
const licences = [...bundled].sort().map((folder) => {
  const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
  return `${folder.split('node_modules/').at(-1)}\n\n${readFileSync(join(folder, file), 'utf8')}`;
});
writeFileSync('dist/bin/LICENSES.txt', licences.join(`\n${'-'.repeat(80)}\n`));
writeFileSync('dist/config.schema.json', `${JSON.stringify(configSchema, undefined, 2)}\n`);
