import { once } from 'node:events';
import https from 'node:https';
import { join } from 'node:path';
import t from 'tap';
import { crds } from '../support/crds.js';
import { guardedCluster, said } from '../support/install.js';
import * as make from '../support/objects.js';
import { scratch, until, writeFiles } from '../support/process.js';
import { tcpProxy } from '../support/proxy.js';
import { serve } from '../support/server.js';

const { cluster, server, token } = await guardedCluster(t, {
  crdOptions: { kinds: ['ClowdApp', 'ClowdJobInvocation', 'AKSNodeClass', 'MachineConfiguration'] },
});
const [fresh, older] = [make.releasedDaysAgo(1), make.releasedDaysAgo(20)];
const job = make.invocation(undefined, { name: 'migrate-a634e3a' });
const waitingJob = make.review(make.invocation('new'));

async function applyJob(object = job) {
  await cluster.remove(object);
  const result = await cluster.apply(object);
  return { tag: (await cluster.get(object)).metadata.annotations[make.TAG], said: said(result) };
}

async function replica(t, user, url) {
  const started = await serve([`--kubeconfig=${cluster.kubeconfigFor(user, url)}`, '--audit-interval=0']);
  t.teardown(started.stop);
  return started;
}

async function assertUnread(t, target, cause) {
  t.strictSame(await target.admit('/mutate', make.review(job)), {
    uid: 'uid-1',
    allowed: true,
    warnings: [`[skewguard] no expected image tag was stamped, since the ClowdApp could not be read (${cause}).`],
  });
  t.strictSame(await target.admit('/validate', waitingJob), {
    uid: 'uid-1',
    allowed: true,
    warnings: [
      `[skewguard] not checked in full, since the ClowdApp could not be read (${cause}): job-image/waiting, job-image/unknown-job.`,
    ],
  });
  t.equal(
    (await target.admit('/validate', make.review(make.invocation('not a tag')))).allowed,
    false,
    'the single-object verdict stands',
  );
}

t.test('the race, in both orders', async (t) => {
  await cluster.store(make.clowdApp('shop:b71f00c'));
  t.match(await applyJob(), {
    tag: 'a634e3a',
    said: [/will wait for image tag/, /job-image\/waiting.* runs "shop:b71f00c", not tag "a634e3a"/],
  });
  await cluster.store(make.clowdApp('shop:a634e3a'));
  const appFirst = await applyJob();
  t.strictSame([appFirst.tag, appFirst.said.length], ['a634e3a', 1], 'the update is seen at once, and nothing waits');
});

t.test('the ClowdApp vetoes a stamp', async (t) => {
  for (const image of ['shop@sha256:b71f00c', 'shop:v1.2.3']) {
    await cluster.store(make.clowdApp(image));
    t.strictSame(await applyJob(), { tag: undefined, said: [] }, image);
  }
  await cluster.remove(make.clowdApp(''));
  t.strictSame(await applyJob(), { tag: undefined, said: [] }, 'absent');
});

t.test('nothing is read from another namespace', async (t) => {
  await cluster.store(make.clowdApp('private:b71f00c', { namespace: 'default' }));
  for (const appName of [
    'shop',
    '../../default/clowdapps/shop',
    '..%2F..%2Fdefault%2Fclowdapps%2Fshop',
    '',
    'shop?x',
  ]) {
    const body = make.review(make.invocation('new', { namespace: 'default', spec: { appName } }), {
      namespace: 'team',
    });
    t.match((await server.admit('/validate', body)).warnings, [/does not exist/], appName);
  }
});

t.test('a pin change counts its nodes, once the NodeClaim CRD is there', async (t) => {
  await cluster.apply(make.pinned(fresh));
  const rollback = async () => said(await cluster.apply(make.pinned(older), '--dry-run=server'));
  t.strictSame(
    (await rollback()).map((line) => /replaces [^.]*/.exec(line)[0]),
    ['replaces every node on another version'],
    'a missing CRD is no failure',
  );
  await cluster.installCrds(crds({ kinds: ['NodeClaim'] }));
  t.strictSame(await rollback(), [], 'no nodes');

  const ids = [
    ...Array(260).fill(make.imageId(fresh)),
    make.imageName(fresh),
    make.imageName(`${fresh}-2026.06.13`),
    make.imageId(older),
    make.imageName(older),
  ];
  for (const [index, id] of ids.entries()) await cluster.store(make.nodeClaim(id, { name: `claim-${index}` }));
  await cluster.store(make.nodeClaim(make.imageId(fresh), { name: 'of-another-class', className: 'gpu' }));
  t.match(await rollback(), [`this rollback from ${fresh} to ${older} replaces 262 nodes.`]);
});

t.test('an opt-out is judged by the install version', async (t) => {
  const optOut = async () => said(await cluster.apply(make.machineConfiguration(make.managed()), '--dry-run=server'));
  t.strictSame(await optOut(), []);
  await cluster.installCrds(crds({ kinds: ['Infrastructure', 'ClusterVersion'] }));
  await cluster.store(make.infrastructure('AWS'));
  await cluster.store(make.clusterVersion('4.22.0', '4.10.3'));
  t.match(await optOut(), ['by the install version, OCP 4.10.3 is below 4.13.0']);
});

t.test('a frozen API server', async (t) => {
  await cluster.store(make.clowdApp('shop:b71f00c'));
  cluster.apiServer.kill('SIGSTOP');
  await assertUnread(t, server, 'timed out').finally(() => cluster.apiServer.kill('SIGCONT'));
  t.ok((await server.admit('/mutate', make.review(job))).patch, 'and once it thaws');
});

t.test('a token that is refused, then rotated', async (t) => {
  const folder = scratch({ token: 'revoked\n' });
  const target = await replica(t, { tokenFile: join(folder, 'token') });
  await assertUnread(t, target, 'HTTP 401');
  writeFiles(folder, { token: `${token}\n` });
  t.ok((await target.admit('/mutate', make.review(job))).patch);
});

t.test('connections are reused, and identical reads are shared', async (t) => {
  const proxy = await tcpProxy(Number(new URL(cluster.url).port));
  t.teardown(proxy.close);
  const target = await replica(t, { token }, `https://127.0.0.1:${proxy.port}`);
  await target.admit('/validate', make.review(make.pinned(fresh)));
  t.equal(proxy.connections, 0, 'nothing is read unless it is needed');
  for (let sent = 0; sent < 5; sent++) await target.admit('/validate', waitingJob);
  t.equal(proxy.connections, 1);

  // While the API server is frozen, each read that was not shared would need a connection of its own.
  const agent = new https.Agent({ keepAlive: true });
  const burst = () => Promise.all(Array.from({ length: 10 }, () => target.post('/validate', waitingJob, { agent })));
  await Promise.all(
    Array.from({ length: 10 }, () => target.post('/validate', make.review(make.nodeClass()), { agent })),
  );
  cluster.apiServer.kill('SIGSTOP');
  await burst().finally(() => cluster.apiServer.kill('SIGCONT'));
  t.equal(proxy.connections, 1);
});

t.test('faults that a real API server cannot be made to show', async (t) => {
  let answer;
  const fake = https.createServer(await cluster.authority.issue(), (_, response) => answer(response));
  await once(fake.listen(0, '127.0.0.1'), 'listening');
  t.teardown(() => fake.close().closeAllConnections());
  const target = await replica(t, { token }, `https://127.0.0.1:${fake.address().port}`);
  for (const [cause, fault] of [
    ['HTTP 429', (response) => response.writeHead(429).end('{"message":"private"}')],
    ['HTTP 503', (response) => response.writeHead(503).end('<html>')],
    ['no usable answer', (response) => response.end('<html>')],
    ['timed out', (response) => response.write('{"spec":')],
    ['ECONNRESET', (response) => response.destroy()],
  ]) {
    answer = fault;
    await assertUnread(t, target, cause);
  }
});

t.test('without its RBAC', async (t) => {
  await cluster.admin(['delete', 'clusterrolebinding', 'skewguard']);
  await until('the denial', async () => !(await server.admit('/mutate', make.review(job))).patch);
  await assertUnread(t, server, 'HTTP 403');
});
