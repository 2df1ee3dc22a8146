import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { BIN, launch, scratch } from './process.js';
import { certificateAuthority, projectSecret } from './tls.js';

export async function request(url, { body, headers, ...options } = {}) {
  const payload = body === undefined || typeof body === 'string' || Buffer.isBuffer(body) ? body : JSON.stringify(body);
  const outgoing = (url.startsWith('https:') ? https : http).request(url, {
    method: body === undefined ? 'GET' : 'POST',
    headers: { ...(body !== undefined && { 'content-type': 'application/json' }), ...headers },
    agent: false,
    ...options,
  });
  outgoing.on('error', () => {}).end(payload);
  const [response] = await once(outgoing, 'response');
  const certificate = response.socket.getPeerCertificate?.();
  const content = await text(response);
  const json = response.headers['content-type']?.includes('json') ? JSON.parse(content) : undefined;
  return { status: response.statusCode, headers: response.headers, text: content, json, certificate };
}

/** Watches a `skewguard serve` process, and resolves once it listens. */
export async function attach(child, ca) {
  const log = [];
  const exited = once(child, 'close').then(([code]) => code);
  const stderr = text(child.stderr);
  const listening = new Promise((resolve) => {
    createInterface(child.stdout).on('line', (line) => {
      if (line.startsWith('{')) log.push(JSON.parse(line));
      if (log.at(-1)?.msg === 'listening') resolve(log.at(-1));
    });
  });
  const started = await Promise.race([listening, exited]);
  if (!started?.port) throw new Error(`skewguard did not start: ${await stderr}`);

  const { port, metricsPort } = started;
  const get = (path) => request(`http://127.0.0.1:${metricsPort}${path}`);
  const post = (path, body, options) => request(`https://127.0.0.1:${port}${path}`, { body, ca, ...options });
  return {
    child,
    port,
    metricsPort,
    log,
    exited,
    get,
    post,
    admit: async (path, body) => (await post(path, body)).json.response,
    /** The value of one series, or undefined if it is not exported. */
    async metric(series) {
      const line = (await get('/metrics')).text.split('\n').find((candidate) => candidate.startsWith(`${series} `));
      return line === undefined ? undefined : Number(line.slice(series.length));
    },
    stop() {
      child.kill('SIGINT');
      return exited;
    },
  };
}

/** Starts the real command on free loopback ports, with a certificate in a kubelet-style volume. */
export async function serve(args = [], options = {}) {
  const authority = await certificateAuthority();
  const secret = scratch();
  const tls = projectSecret(secret, await authority.issue());
  const child = launch(process.execPath, [BIN, 'serve', '--port=0', '--metrics-port=0', ...tls, ...args], options);
  return { ...(await attach(child, authority.cert)), authority, secret };
}

/** Sends requests from a few workers until stopped. Resolves to every answer, and every error. */
export function keepSending(send, workers = 4) {
  const results = [];
  let isRunning = true;
  const loops = Array.from({ length: workers }, async () => {
    while (isRunning) results.push(await send().catch((error) => ({ error })));
  });
  return {
    results,
    async stop() {
      isRunning = false;
      await Promise.all(loops);
      return results;
    },
  };
}
