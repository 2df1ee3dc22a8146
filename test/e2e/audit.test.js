import { delimiter } from 'node:path';
import t from 'tap';
import { connect } from '../../dist/cluster/connect.js';
import { list } from '../../dist/cluster/list.js';
import { startCluster, urlOf } from '../support/cluster.js';
import { crds } from '../support/crds.js';
import { installRbac } from '../support/install.js';
import * as make from '../support/objects.js';
import { freePort, scratch, skewguard, until } from '../support/process.js';
import { request, serve } from '../support/server.js';

// With no watch cache, compacting etcd expires a continue token.
const cluster = await startCluster(['--watch-cache=false']);
t.teardown(cluster.stop);
const kubeconfig = cluster.kubeconfigFor({ token: await installRbac(cluster) });
const audit = (...args) => skewguard(['audit', `--kubeconfig=${kubeconfig}`, ...args]);
const rowsOf = (stdout) => stdout.split('\n').map((line) => line.split(/ {2,}/));
const [fresh, stale] = [make.releasedDaysAgo(10), make.releasedDaysAgo(100)];
const dayOf = (version) => `${version.slice(0, 4)}-${version.slice(4, 6)}-${version.slice(7, 9)}`;

t.test('a cluster with none of the kinds is clean', async (t) => {
  t.match(await audit(), { code: 0, stdout: /^0 objects checked: 0 denials, 0 warnings.\n$/ });
  await cluster.installCrds(crds());
});

t.test('the cluster is found as kubectl finds it', async (t) => {
  const closed = cluster.kubeconfigFor({ token: 'x' }, `https://127.0.0.1:${await freePort()}`);
  const withEnvironment = (...files) => skewguard(['audit'], { env: { KUBECONFIG: files.join(delimiter) } });
  t.equal((await withEnvironment(`${scratch()}/missing`, kubeconfig, closed)).code, 0, 'the first file wins');
  t.match(await withEnvironment(closed), {
    code: 2,
    stderr: /^skewguard: cannot use the cluster at .*ECONNREFUSED.*\n$/,
  });
  t.match(await withEnvironment(`${scratch()}/missing`), { code: 2, stderr: 'no kubeconfig was found' });
  t.match(await audit('--context=prod'), { code: 2, stderr: 'no cluster for context "prod". Its contexts: test.' });
});

t.test('each class of platform gets its mode', async (t) => {
  await cluster.store(make.machineConfiguration());
  const blocked = [
    'OCP 4.10.3',
    'install version',
    'Upgradeable=False',
    'ClusterBootImageSkewError: OCP 4.10.3 is below 4.13.0',
  ];
  for (const [version, platform, ...expected] of [
    ['4.22.0', ['AWS'], 'Automatic'],
    ['4.21.0', ['GCP'], 'Automatic'],
    ['4.21.0', ['VSphere'], 'Manual', 'OCP 4.10.3', 'install version', 'Upgradeable=True'],
    ['4.22.0', ['VSphere'], 'Automatic'],
    ['4.21.0', ['Azure'], 'Manual'],
    ['4.22.0', ['Azure'], 'Automatic'],
    ['4.22.0', ['Azure', { cloudName: 'AzureStackCloud' }], 'Manual', ...blocked],
    ['4.22.0', ['AWS', { topology: 'SingleReplica' }], 'None', '-', 'single-node control plane', 'Upgradeable=True'],
    ['4.22.0', ['BareMetal'], 'unknown', '-', '-', 'Upgradeable=Unknown'],
    ['4.22.0', ['None'], 'Manual', ...blocked],
  ]) {
    await cluster.store(make.infrastructure(...platform));
    await cluster.store(make.clusterVersion(version, '4.10.3'));
    const row = rowsOf((await audit()).stdout)[2];
    t.strictSame(row.slice(1, expected.length + 1), expected, `${JSON.stringify(platform)} at ${version}`);
  }
});

t.test('the tables, the formats and the exit codes', async (t) => {
  for (const object of [
    make.nodeClass({ imageVersion: stale, imageFamily: 'Ubuntu2204' }, { name: 'gpu', status: make.images(stale) }),
    make.nodeClass({ imageFamily: 'AzureLinux' }, { status: make.images(fresh) }),
    make.nodeClaim(make.imageName(stale), { name: 'behind' }),
    make.nodeClaim(make.imageId(fresh), { name: 'current' }),
    make.nodeClaim(make.imageId(fresh), { name: 'marked', conditions: [make.condition('Drifted', 'True')] }),
    make.clowdApp('shop:b71f00c'),
    make.invocation('a634e3a'),
    make.invocation('a634e3a', { name: 'done', status: { completed: true, jobMap: { job: 'Complete' } } }),
  ]) {
    await cluster.store(object);
  }
  const { stdout, code } = await audit();
  const rows = rowsOf(stdout);
  t.strictSame(rows.slice(4, 8), [
    ['Node classes'],
    ['NAME', 'PIN', 'RESOLVED', 'RELEASED', 'AGE', 'ImageWithinSupportWindow', 'DRIFTED'],
    ['default', '-', fresh, dayOf(fresh), '10d', 'True', '2/3'],
    ['gpu', stale, stale, dayOf(stale), '100d', 'False', '0/0'],
  ]);
  t.match(rows.slice(11, 13), [['team', 'migrate', 'a634e3a', 'shop:b71f00c', /^\d+s$/], [/^$/]]);
  t.strictSame([code, (await audit('--fail-on=warn')).code], [0, 1]);

  const { findings, summary } = JSON.parse((await audit('--format=json')).stdout);
  t.strictSame(
    findings.map(({ rule, name, file }) => [rule, name, file]),
    [
      ['boot-image/out-of-skew', 'cluster', undefined],
      ['node-image/support-window', 'gpu', undefined],
      ['job-image/waiting', 'migrate', undefined],
    ],
  );
  t.equal(summary.checked, 5);
  t.equal(JSON.parse((await audit('--format=json', '-n', 'default')).stdout).summary.checked, 3);
  t.equal(JSON.parse((await audit('--format=sarif')).stdout).runs[0].results.length, 3);
});

t.test('sweeps by two replicas', async (t) => {
  const replicas = await Promise.all([0, 1].map(() => serve([`--kubeconfig=${kubeconfig}`, '--audit-interval=0.2'])));
  t.teardown(() => Promise.all(replicas.map(({ stop }) => stop())));
  const [{ metric, get, admit }] = replicas;
  const LAST_GOOD = 'skewguard_last_good_sweep_timestamp_seconds';
  async function sweeps(count) {
    for (let seen = 0; seen < count; seen++) {
      const now = Date.now() / 1000;
      for (const replica of replicas) await until('a sweep', async () => (await replica.metric(LAST_GOOD)) > now);
    }
  }
  const events = async () => (await cluster.succeed('GET', '/api/v1/events?fieldSelector=source=skewguard')).items;

  await sweeps(3);
  const age = `karpenter_image_age_days{nodeclass="gpu",image_family="Ubuntu2204",image_version="${stale}"}`;
  const waiting = 'skewguard_waiting_job_invocations{job_namespace="team"}';
  const expected = {
    [age]: 100,
    [`karpenter_image_age_days{nodeclass="default",image_family="AzureLinux",image_version="${fresh}"}`]: 10,
    'skewguard_boot_image_out_of_skew{name="cluster",mode="Manual"}': 1,
    'skewguard_boot_image_upgrade_blocked{name="cluster"}': 1,
    'skewguard_open_findings{rule="job-image/waiting",level="warn"}': 1,
    [waiting]: 1,
  };
  for (const [series, value] of Object.entries(expected)) t.equal(await metric(series), value, series);
  t.ok((await metric('skewguard_job_invocation_longest_wait_seconds{job_namespace="team"}')) > 0);
  t.strictSame(
    (await events()).map(({ type, reason, involvedObject }) => `${type} ${reason} ${involvedObject.name}`).sort(),
    ['Warning BootImageOutOfSkew cluster', 'Warning JobImageWaiting migrate', 'Warning NodeImageSupportWindow gpu'],
  );
  t.match(
    await cluster.admin(['describe', 'aksnodeclass', 'gpu']),
    /Warning +NodeImageSupportWindow .* \[node-image\/support-window\]/,
  );

  await cluster.store(make.clowdApp('shop:a634e3a'));
  await cluster.remove(make.nodeClass({}, { name: 'gpu' }));
  await sweeps(2);
  t.strictSame(
    [await metric(waiting), await metric(age)],
    [undefined, undefined],
    'an update ends the wait, and a deletion the series',
  );
  t.equal((await events()).length, 3);

  await cluster.admin(['delete', 'clusterrolebinding', 'skewguard']);
  t.teardown(() => installRbac(cluster));
  const failures = await metric('skewguard_sweep_failures_total');
  await until('failed sweeps', async () => (await metric('skewguard_sweep_failures_total')) > failures + 1);
  t.equal((await get('/readyz')).status, 200);
  t.equal((await admit('/validate', make.review(make.pinned('latest')))).allowed, false);
  t.equal(await metric('skewguard_boot_image_upgrade_blocked{name="cluster"}'), 1, 'the last good figures stay');
  t.match(await audit(), { code: 2, stderr: 'cannot list AKSNodeClass objects: HTTP 403' });
});

t.test('a list outlives its continue token', async (t) => {
  const jobs = Array.from({ length: 600 }, (_, index) =>
    make.invocation(undefined, { name: `job-${index}`, namespace: 'default' }),
  );
  for (const job of jobs) await cluster.succeed('POST', urlOf(job, ''), job);
  const real = connect({ kubeconfig });
  t.teardown(() => real.close());
  const statuses = [];
  const api = {
    request: (...args) => real.request(...args).then((response) => (statuses.push(response.status), response)),
  };

  const names = [];
  for await (const { metadata } of list(api, urlOf(jobs[0], ''))) {
    if (names.push(metadata.name) > 1) continue;
    const { resourceVersion } = (await cluster.succeed('PATCH', urlOf(jobs[0]), { metadata: { labels: { a: 'b' } } }))
      .metadata;
    await request(`${cluster.etcdUrl}/v3/kv/compaction`, { body: { revision: resourceVersion, physical: true } });
  }
  t.strictSame(statuses, [200, 410, 200, 200]);
  t.strictSame(names.sort(), jobs.map(({ metadata }) => metadata.name).sort());
});
