import { chmodSync, cpSync, existsSync, mkdirSync, readFileSync, realpathSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import t from 'tap';
import { startCluster } from '../support/cluster.js';
import { crds } from '../support/crds.js';
import { installRbac } from '../support/install.js';
import { clowdApp, invocation, review } from '../support/objects.js';
import { launch, must, ROOT, run, scratch, until, writeFiles } from '../support/process.js';
import { attach } from '../support/server.js';
import { certificateAuthority, projectSecret } from '../support/tls.js';

/** A folder that any uid can read. */
function volume(files) {
  const folder = scratch(files);
  chmodSync(folder, 0o755);
  return folder;
}

// A store of its own, which needs no container engine, no overlay file system and no image registry.
const store = volume();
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

/** Runs the entry point as a container runtime would, with a mounted certificate. */
async function serveFromImage(user, runOptions = []) {
  const authority = await certificateAuthority();
  const secret = volume();
  const tls = projectSecret(secret, await authority.issue()).map((flag) => flag.replace(secret, '/tls'));
  const command = [...config.Entrypoint, 'serve', '--port=0', '--metrics-port=0', '--shutdown-delay=1', ...tls];
  const options = ['--isolation=chroot', `--user=${user}`, `--volume=${secret}:/tls:ro`, ...runOptions];
  const runner = launch('buildah', [...STORE, 'run', ...options, container, '--', ...command]);
  const server = await attach(runner, authority.cert);
  return { server, command, pid: await lastDescendant(runner.pid) };
}

for (const [who, user] of Object.entries({ 'its own user': config.User, 'a uid from OpenShift': '1000680000:0' })) {
  t.test(`it serves as ${who}, and drains on SIGTERM`, async (t) => {
    const { server, command, pid } = await serveFromImage(user);
    // The entry point is the one process that a container runtime signals.
    t.strictSame(readFileSync(`/proc/${pid}/cmdline`, 'utf8').split('\0').slice(1, -1), command.slice(1));
    t.match(readFileSync(`/proc/${pid}/status`, 'utf8'), `Uid:\t${parseInt(user)}\t`);
    t.equal((await server.admit('/validate', review(invocation('not a tag')))).allowed, false);
    process.kill(pid, 'SIGTERM');
    await until('the drain', async () => (await server.get('/readyz')).status === 503);
    t.equal(await server.exited, 0);
    t.equal(server.log.at(-1).msg, 'stopped');
  });
}

t.test('with what kubelet gives a pod, it reads the cluster, and picks up a new token', async (t) => {
  const cluster = await startCluster();
  t.teardown(cluster.stop);
  await cluster.installCrds(crds({ kinds: ['ClowdApp'] }));
  await cluster.store(clowdApp('shop:b71f00c'));
  const account = volume({ token: 'expired', 'ca.crt': cluster.authority.cert, namespace: 'skewguard' });
  const { server, pid } = await serveFromImage(config.User, [
    `--volume=${account}:/var/run/secrets/kubernetes.io/serviceaccount:ro`,
    '--env=KUBERNETES_SERVICE_HOST=127.0.0.1',
    `--env=KUBERNETES_SERVICE_PORT=${new URL(cluster.url).port}`,
  ]);
  t.teardown(() => process.kill(pid, 'SIGINT') && server.exited);
  const warnings = async () => (await server.admit('/validate', review(invocation('a634e3a')))).warnings;
  t.match(await warnings(), ['could not be read (HTTP 401)']);
  writeFiles(account, { token: await installRbac(cluster) });
  await until('the new token', async () => !(await warnings())[0].includes('could not be read'));
  t.match(await warnings(), ['runs "shop:b71f00c", not tag "a634e3a"']);
});
