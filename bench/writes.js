import assert from 'node:assert/strict';
import { startCluster, urlOf } from '../test/support/cluster.js';
import { crds } from '../test/support/crds.js';
import { asList, installRbac, register } from '../test/support/install.js';
import { clowdApp, invocation, TAG } from '../test/support/objects.js';
import { BIN, launch, until } from '../test/support/process.js';
import { attach } from '../test/support/server.js';
import { alternate, show, timed } from './measure.js';
import { authority, startOpa, startSkewguard, tlsFlags } from './servers.js';

const ADMISSION = 'admissionregistration.k8s.io/v1';
const rules = [
  { apiGroups: ['cloud.redhat.com'], apiVersions: ['*'], resources: ['clowdjobinvocations'], operations: ['CREATE'] },
];
const inNamespace = (name) => ({ matchLabels: { 'kubernetes.io/metadata.name': name } });

function policy(name) {
  const expression = `object.?metadata.?annotations[?'${TAG}'].orValue('').matches(r'^$|^\\w[\\w.-]{0,127}(@sha256:[0-9a-f]+)?$')`;
  const matchConstraints = { resourceRules: rules, namespaceSelector: inNamespace(name) };
  return asList([
    {
      apiVersion: ADMISSION,
      kind: 'ValidatingAdmissionPolicy',
      metadata: { name },
      spec: { matchConstraints, validations: [{ expression }] },
    },
    {
      apiVersion: ADMISSION,
      kind: 'ValidatingAdmissionPolicyBinding',
      metadata: { name },
      spec: { policyName: name, validationActions: ['Deny'] },
    },
  ]);
}

function registerFor(cluster, name, { port, url }) {
  const service = { name: 'skewguard', namespace: 'skewguard', path: new URL(url).pathname };
  const webhook = {
    name: `${name}.bench.internal`,
    admissionReviewVersions: ['v1'],
    sideEffects: 'None',
    rules,
    namespaceSelector: inNamespace(name),
    clientConfig: { service },
  };
  return register(cluster, port, authority.cert, [
    { apiVersion: ADMISSION, kind: 'ValidatingWebhookConfiguration', metadata: { name }, webhooks: [webhook] },
  ]);
}

async function startToReady(...flags) {
  let server;
  const time = await timed(async () => {
    server = await attach(
      launch(process.execPath, [BIN, 'serve', '--port=0', '--metrics-port=0', ...tlsFlags, ...flags]),
    );
    assert.equal((await server.get('/readyz')).status, 200);
  });
  await server.stop();
  return time;
}

/** Each kind of admission has a namespace of its own, so that all can alternate on one API server. */
export default async function writes() {
  const cluster = await startCluster();
  await cluster.installCrds(crds());
  const kubeconfig = `--kubeconfig=${cluster.kubeconfigFor({ token: await installRbac(cluster) })}`;
  const webhooks = {
    opa: await startOpa(),
    skewguard: await startSkewguard(),
    'skewguard-reading-clowdapp': await startSkewguard(kubeconfig, '--audit-interval=0'),
  };
  for (const [name, server] of Object.entries(webhooks)) await registerFor(cluster, name, server);
  await cluster.admin(['apply', '-f', '-'], policy('cel-policy'));

  const sides = {};
  for (const namespace of ['no-admission', 'cel-policy', ...Object.keys(webhooks)]) {
    await cluster.api('POST', '/api/v1/namespaces', { metadata: { name: namespace } });
    await cluster.store(clowdApp('shop:a634e3a', { namespace }));
    const write = (tag) =>
      cluster.api('POST', `${urlOf(invocation(tag, { namespace }), '')}?dryRun=All`, invocation(tag, { namespace }));
    await until(
      `${namespace} to judge`,
      async () => ((await write('a b')).status === 201) === (namespace === 'no-admission'),
    );
    sides[namespace] = () => timed(async () => assert.equal((await write('a634e3a')).status, 201));
  }
  await alternate(300, sides);
  const result = await alternate(1001, sides);
  assert.match(
    await webhooks['skewguard-reading-clowdapp'].metrics(),
    /related_reads_total\{kind="ClowdApp",result="found"\} 1302\n/,
  );
  for (const row of Object.values(result)) row.ratio = row.ms / result['no-admission'].ms;
  show('A dry-run write of a ClowdJobInvocation on a real API server', result);
  await Promise.all(Object.values(webhooks).map(({ stop }) => stop()));

  show(
    'From start to ready',
    await alternate(7, { 'with no cluster': () => startToReady(), 'with a cluster': () => startToReady(kubeconfig) }),
  );
  await cluster.stop();
}
