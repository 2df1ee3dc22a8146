import { chmodSync, cpSync, existsSync, mkdirSync, readFileSync, realpathSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import t from 'tap';
import { launch, must, ROOT, run, scratch, until } from '../support/process.js';
import { attach } from '../support/server.js';
import { certificateAuthority, projectSecret } from '../support/tls.js';

// A store of its own, which needs no container engine, no overlay file system and no image registry.
const store = scratch();
chmodSync(store, 0o755);
const STORE = [`--root=${store}/root`, `--runroot=${store}/run`, '--storage-driver=vfs'];
const buildah = async (...args) => (await must('buildah', [...STORE, ...args], { cwd: ROOT })).trim();
const locate = async (program) => realpathSync((await must('which', [program])).trim());
const npmSetting = async (key) => (await must('npm', ['config', 'get', key])).trim();

/** Stands for the official image: this machine's Node, npm and shell, with the libraries that they load. */
async function buildBaseImage(name) {
  const container = await buildah('from', 'scratch');
  const root = await buildah('mount', container);
  const copy = (from, to = from) => cpSync(realpathSync(from), join(root, to), { recursive: true });
  for (const program of [process.execPath, '/bin/sh', '/usr/bin/env']) {
    copy(program);
    for (const library of (await must('ldd', [program])).match(/\/\S+(?= \()/g)) copy(library);
  }
  copy(dirname(dirname(await locate('npm'))), '/usr/local/lib/node_modules/npm');
  for (const folder of ['usr/local/bin', 'tmp', 'root']) mkdirSync(join(root, folder), { recursive: true });
  symlinkSync('../lib/node_modules/npm/bin/npm-cli.js', join(root, 'usr/local/bin/npm'));
  const env = [
    `PATH=${dirname(process.execPath)}:/usr/local/bin:/usr/bin:/bin`,
    // Packages come from this machine's npm cache, which `npm ci` has filled.
    `npm_config_registry=${await npmSetting('registry')}`,
    'npm_config_cache=/npm-cache',
    'npm_config_offline=true',
  ];
  await buildah('config', ...env.map((variable) => `--env=${variable}`), container);
  await buildah('commit', '--quiet', '--rm', container, name);
}

async function lastDescendant(pid) {
  const { stdout } = await run('pgrep', ['--parent', String(pid)]);
  return stdout ? lastDescendant(parseInt(stdout)) : pid;
}

await buildBaseImage('localhost/base');
await buildah(
  'bud',
  '--isolation=chroot',
  '--pull-never',
  '--build-arg=BASE_IMAGE=localhost/base',
  `--volume=${await npmSetting('cache')}:/npm-cache`,
  '--tag=localhost/skewguard',
  '.',
);
const { config } = JSON.parse(await buildah('inspect', '--type=image', 'localhost/skewguard')).OCIv1;
const container = await buildah('from', '--pull-never', 'localhost/skewguard');
const app = join(await buildah('mount', container), 'app');

t.test('the image holds only what runs', async (t) => {
  t.match(config.User, /^[1-9]\d*:[1-9]\d*$/, 'its user is numeric, and not root');
  const held = ['node_modules/fastify', 'node_modules/typescript', 'node_modules/tap', 'src', 'certs'];
  t.strictSame(
    held.filter((path) => existsSync(join(app, path))),
    ['node_modules/fastify'],
  );
});

for (const [who, user] of Object.entries({ 'its own user': config.User, 'a uid from OpenShift': '1000680000:0' })) {
  t.test(`it serves as ${who}, and drains on SIGTERM`, async (t) => {
    const authority = await certificateAuthority();
    const secret = scratch();
    chmodSync(secret, 0o755);
    const tls = projectSecret(secret, await authority.issue()).map((flag) => flag.replace(secret, '/tls'));
    const command = [...config.Entrypoint, 'serve', '--port=0', '--metrics-port=0', '--shutdown-delay=1', ...tls];
    const options = ['--isolation=chroot', `--user=${user}`, `--volume=${secret}:/tls:ro`];
    const runner = launch('buildah', [...STORE, 'run', ...options, container, '--', ...command]);
    const server = await attach(runner, authority.cert);

    // The entry point is the one process that a container runtime signals.
    const pid = await lastDescendant(runner.pid);
    t.strictSame(readFileSync(`/proc/${pid}/cmdline`, 'utf8').split('\0').slice(1, -1), command.slice(1));
    t.match(readFileSync(`/proc/${pid}/status`, 'utf8'), `Uid:\t${parseInt(user)}\t`);
    const isDenied = async () =>
      !(await server.admit('/validate', readFileSync(join(ROOT, 'examples/review.json')))).allowed;
    t.ok(await isDenied());
    process.kill(pid, 'SIGTERM');
    await until('the drain', async () => (await server.get('/readyz')).status === 503);
    t.equal(await server.exited, 0);
    t.equal(server.log.at(-1).msg, 'stopped');
  });
}
