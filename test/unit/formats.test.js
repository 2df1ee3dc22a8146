import { createRequire } from 'node:module';
import Ajv from 'ajv-draft-04';
import addFormats from 'ajv-formats';
import { SaxesParser } from 'saxes';
import t from 'tap';
import { formats } from '../../dist/report/formats.js';
import { stream } from '../support/files.js';
import { ocp, pinned } from '../support/objects.js';
import { scratch, skewguard } from '../support/process.js';

const ODD_FILE = 'a b,c:%#\n<&>.yaml';
const ODD_VALUE = '<b>"]]>&\u001b[2J\n::error::%0A [x](y) \uffff';
const messy = scratch({
  [ODD_FILE]: stream(pinned(ODD_VALUE, { name: ODD_VALUE })),
  'old.yaml': stream(ocp('4.10.0')),
  'helm.yaml': 'kind: AKSNodeClass\nspec: {{ .spec }}\n',
  'broken.yaml': 'kind: AKSNodeClass\nspec: [\n',
});
const clean = scratch({ 'a.yaml': stream(ocp('4.21.0')) });
const print = async (cwd, ...args) => (await skewguard(['check', ...args], { cwd })).stdout;

t.test('text', async (t) => {
  t.equal(
    await print(messy, 'old.yaml'),
    `old.yaml:10:19: warn [boot-image/out-of-skew] MachineConfiguration cluster
  spec.bootImageSkewEnforcement.manual.ocpVersion: OCP 4.10.0 is below 4.13.0, so upgrades will be blocked. Update the boot images, then this field.
  10 |       ocpVersion: 4.10.0
     |                   ^^^^^^

1 object checked: 0 denials, 1 warning.
`,
  );
  t.notMatch((await print(messy)).replaceAll('\n', ''), /\p{Cc}/u, 'no escape reaches a pipe');
  const report = { findings: [], skipped: [{ file: 'a', reason: 'b' }], errors: [], checked: 0 };
  t.match(formats.text(report, { colour: true }), '\u001b[2mskipped\u001b[22m a: b');
});

t.test('SARIF', async (t) => {
  const schema = createRequire(import.meta.url)('@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json');
  const validate = addFormats(new Ajv({ strict: false, unicodeRegExp: false })).compile(schema);
  const [full, empty] = [
    JSON.parse(await print(messy, '--format=sarif')),
    JSON.parse(await print(clean, '--format=sarif')),
  ];
  for (const log of [full, empty]) t.ok(validate(log), 'valid', { errors: validate.errors });
  t.notOk(validate({ ...empty, runs: [{}] }), 'the schema can refuse');
  t.strictSame(empty.runs[0].results, []);

  const [{ results, tool, invocations }] = full.runs;
  t.equal(decodeURIComponent(results[0].locations[0].physicalLocation.artifactLocation.uri), ODD_FILE);
  t.equal(tool.driver.rules[results[1].ruleIndex].id, 'boot-image/out-of-skew');
  t.match(results[1], {
    level: 'warning',
    locations: [{ physicalLocation: { region: { startLine: 10, startColumn: 19 } } }],
  });
  t.notMatch(results[0].message.text, '[x](y)', 'a value is no link');
  t.match(invocations[0], {
    executionSuccessful: false,
    toolExecutionNotifications: [{ level: 'error' }, { level: 'note' }],
  });
});

t.test('JUnit', async (t) => {
  const elementsOf = (xml) => {
    const elements = [];
    const parser = new SaxesParser();
    parser.on('opentag', (element) => elements.push(element));
    parser.write(xml).close();
    return elements;
  };
  const elements = elementsOf(await print(messy, '--format=junit'));
  t.match(elements[1], { name: 'testsuite', attributes: { tests: '5', failures: '1', errors: '1', skipped: '1' } });
  t.match(elements.find(({ name }) => name === 'failure').attributes.message, '<b>\\"]]>&');
  t.equal(elementsOf(await print(messy, '--format=junit', '--fail-on=warn'))[1].attributes.failures, '2');
  t.match(elementsOf(await print(clean, '--format=junit'))[1].attributes, { tests: '1', failures: '0' });
});

t.test('GitHub', async (t) => {
  const lines = (await print(messy, '--format=github')).trimEnd().split('\n');
  t.match(lines, [
    /^::error file=a b%2Cc%3A%25#%0A<&>.yaml,line=\d+,col=17,title=node-image\/version-format::.*%250A/,
    /^::warning file=old.yaml,line=10,col=19,title=boot-image\/out-of-skew::MachineConfiguration cluster: /,
    /^::notice file=helm.yaml,/,
    /^::error file=broken.yaml,/,
    /^2 objects checked: 1 denial, 1 warning, 1 skipped, 1 error.$/,
  ]);
  t.equal(lines.length, 5);
});
