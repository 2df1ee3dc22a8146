import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { startCluster, urlOf } from '../test/support/cluster.js';
import { crds } from '../test/support/crds.js';
import { installRbac } from '../test/support/install.js';
import { clowdApp, clusterVersion, infrastructure, invocation, review } from '../test/support/objects.js';
import { BIN, ROOT, until } from '../test/support/process.js';
import { measureCommand, median, memoryOf, show, target } from './measure.js';
import { load, startSkewguard } from './servers.js';

const { resources } = parse(readFileSync(join(ROOT, 'manifests/chart/values.yaml'), 'utf8'));
const CHART_LIMIT_MB = (parseInt(resources.limits.memory) * 2 ** 20) / 1e6;

async function millionReviews(title, server, atMost) {
  const samples = [];
  for (let sent = 0; sent < 1_000_000;) {
    sent += (await load(server, 3)).requests;
    samples.push(memoryOf(server.child).now);
  }
  // The first quarter is warm-up.
  const quarter = (index) => median(samples.slice((samples.length * index) / 4, (samples.length * (index + 1)) / 4));
  const { peak } = memoryOf(server.child);
  show(title, {
    'a million reviews': { 'second quarter MB': quarter(1), 'last quarter MB': quarter(3), 'peak MB': peak },
  });
  target('peak RSS, MB', peak, { atMost });
  target('last quarter, over the second', quarter(3) / quarter(1), { atMost: 1.05 });
}

async function storeWaitingInvocations(cluster, count) {
  for (let app = 0; app < 100; app++) await cluster.store(clowdApp('shop:b71f00c', { name: `app-${app}` }));
  let next = 0;
  const writer = async () => {
    for (let index = next++; index < count; index = next++) {
      const object = invocation('a634e3a', { name: `migrate-${index}`, spec: { appName: `app-${index % 100}` } });
      await cluster.succeed('POST', urlOf(object, ''), object);
    }
  };
  await Promise.all(Array.from({ length: 8 }, writer));
}

async function sweeps(kubeconfig) {
  const server = await startSkewguard(`--kubeconfig=${kubeconfig}`, '--audit-interval=1');
  const seen = new Map();
  const hasSweptEnough = async () => {
    const [, time] = /^skewguard_last_good_sweep_timestamp_seconds (.*)/m.exec(await server.metrics());
    if (time !== '0' && !seen.has(time)) seen.set(time, memoryOf(server.child).now);
    return seen.size >= 20;
  };
  await until('20 sweeps', hasSweptEnough, 600_000);
  assert.match(await server.metrics(), /skewguard_waiting_job_invocations\{job_namespace="team"\} 10000\n/);
  const [samples, { peak }] = [[...seen.values()], memoryOf(server.child)];
  show('Memory while sweeping 10,000 waiting invocations', {
    '20 sweeps': {
      'sweeps 6-10 MB': median(samples.slice(5, 10)),
      'sweeps 16-20 MB': median(samples.slice(15)),
      'peak MB': peak,
    },
  });
  target('peak RSS, MB', peak, { atMost: 200 });
  await server.stop();
}

async function auditCommand(kubeconfig) {
  const audit = await measureCommand([process.execPath, BIN, 'audit', `--kubeconfig=${kubeconfig}`]);
  show('The audit command on them', { audit });
  target('peak RSS, MB', audit['peak MB'], { atMost: 200 });
}

async function largeBodies(kubeconfig) {
  const around = (filler) =>
    Buffer.from(
      JSON.stringify(review(invocation('a634e3a', { spec: { appName: 'app-0', filler: 0 } }))).replace(
        '"filler":0',
        `"filler":${filler}`,
      ),
    );
  const size = 7 * 2 ** 20 - 1000;
  const peaks = {};
  // Each waits for its ClowdApp with the parsed body in memory. The second is the densest JSON that there is.
  for (const [shape, body] of Object.entries({
    'one long string': around(`"${'x'.repeat(size)}"`),
    'empty maps': around(`[${'{},'.repeat(size / 3)}{}]`),
  })) {
    const server = await startSkewguard(`--kubeconfig=${kubeconfig}`, '--audit-interval=0');
    const answers = await Promise.allSettled(Array.from({ length: 100 }, () => server.post(body)));
    const count = (test) => answers.filter(({ value }) => test(value?.status)).length;
    assert.equal((await server.post(review(invocation('a b')))).json.response.allowed, false);
    peaks[shape] = {
      answered: count((status) => status === 200),
      refused: count((status) => status !== 200),
      'peak MB': memoryOf(server.child).peak,
    };
    await server.stop();
  }
  show('Memory with 100 bodies of 7 MiB at once', peaks);
  target(
    "peak RSS, over the chart's limit",
    Math.max(...Object.values(peaks).map((row) => row['peak MB'])) / CHART_LIMIT_MB,
    { atMost: 1 },
  );
}

export default async function memory() {
  const alone = await startSkewguard();
  await millionReviews('Memory with no cluster', alone, 120);
  await alone.stop();

  const cluster = await startCluster();
  await cluster.installCrds(crds());
  const kubeconfig = cluster.kubeconfigFor({ token: await installRbac(cluster) });
  for (const object of [infrastructure('AWS'), clusterVersion('4.22.0')]) await cluster.store(object);
  await storeWaitingInvocations(cluster, 10_000);
  await largeBodies(kubeconfig);
  await sweeps(kubeconfig);
  await auditCommand(kubeconfig);
  const connected = await startSkewguard(`--kubeconfig=${kubeconfig}`);
  await millionReviews('Memory with that cluster, and a sweep every 60 s', connected, 200);
  await connected.stop();
  await cluster.stop();
}
