import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { buffer, text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const BIN = join(ROOT, 'dist/bin/skewguard.js');

// Where etcd, kube-apiserver and the other tools are looked for, in order.
process.env.PATH = [process.env.KUBEBUILDER_ASSETS, join(ROOT, '.tools/bin'), process.env.PATH]
  .filter(Boolean)
  .join(delimiter);

/**
 * Starts a program as a user would. `env` drops the loaders that tap slips into every child process, and
 * whatever could lead the program to a cluster that the test did not start.
 */
export function launch(command, args, { env = {}, ...options } = {}) {
  const dropped = ['NODE_OPTIONS', 'KUBECONFIG', 'KUBERNETES_SERVICE_HOST', 'FORCE_COLOR', 'NO_COLOR'].flatMap(
    (name) => ['-u', name],
  );
  const added = Object.entries(env).map(([name, value]) => `${name}=${value}`);
  const child = spawn('env', [...dropped, ...added, command, ...args], options);
  const kill = () => child.kill('SIGKILL');
  process.setMaxListeners(0).on('exit', kill);
  child.on('exit', () => process.off('exit', kill));
  return child;
}

export async function run(command, args, { input = '', ...options } = {}) {
  const child = launch(command, args, options);
  // A program that refuses its input stops reading it.
  child.stdin.on('error', () => {}).end(input);
  const [bytes, stderr, [code]] = await Promise.all([buffer(child.stdout), text(child.stderr), once(child, 'close')]);
  return { code, stdout: bytes.toString(), stderr, bytes };
}

/** Resolves to standard output, and throws unless the program succeeds. */
export async function must(command, args, options) {
  const { code, stdout, stderr } = await run(command, args, options);
  if (code !== 0) throw new Error(`${command} ${args.join(' ')} exited with ${code}:\n${stderr}${stdout}`);
  return stdout;
}

export const skewguard = (args, options) => run(process.execPath, [BIN, ...args], options);

/** Polls until a probe gives something truthy, and returns that. */
export async function until(what, probe, timeoutMs = 30_000) {
  const deadline = Date.now() + timeoutMs;
  let cause;
  while (Date.now() < deadline) {
    try {
      const result = await probe();
      if (result) return result;
    } catch (error) {
      cause = error;
    }
    await sleep(50);
  }
  throw new Error(`gave up waiting for ${what}`, { cause });
}

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

const folders = [];
process.on('exit', () => folders.forEach((folder) => rmSync(folder, { recursive: true, force: true })));

/** A folder outside the checkout, removed on exit. */
export function scratch(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'skewguard-'));
  folders.push(folder);
  writeFiles(folder, files);
  return folder;
}

export function writeFiles(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
}
