import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import t from 'tap';
import { parse, stringify } from 'yaml';
import { configSchema } from '../../dist/config/schema.js';
import { defaultSettings, packs, parseConfig, rules } from '../../dist/index.js';
import { codeBlocks, readPage, sectionOf } from '../support/docs.js';
import { check, repository } from '../support/files.js';
import { BIN, launch, ROOT, scratch, skewguard, writeFiles } from '../support/process.js';
import { attach } from '../support/server.js';

const IDENTITIES = {
  MachineConfiguration: ['operator.openshift.io/v1', 'cluster'],
  Infrastructure: ['config.openshift.io/v1', 'cluster'],
  ClusterVersion: ['config.openshift.io/v1', 'version'],
  AKSNodeClass: ['karpenter.azure.com/v1beta1', 'default'],
  ClowdApp: ['cloud.redhat.com/v1alpha1', 'shop'],
  ClowdJobInvocation: ['cloud.redhat.com/v1alpha1', 'migrate'],
};

/** Adds what an example leaves out, as text, so that its scalars and repeated keys stay as written. */
function complete(fragment, defaultKind) {
  const kind = /^kind: (\w+)/m.exec(fragment)?.[1] ?? defaultKind;
  const [apiVersion, name] = IDENTITIES[kind];
  const body = fragment.replace(/^kind: .*\n/m, '') + (/^metadata:/m.test(fragment) ? '' : 'metadata:\n');
  return `apiVersion: ${apiVersion}\nkind: ${kind}\n${body.replace(/^metadata:\n/m, `$&  name: ${name}\n`)}`;
}

async function findingsOf(example, kind) {
  const marked = (mark) => example.split('---\n').filter((part) => (/^# (.*)/.exec(part)?.[1] ?? '') === mark);
  const file = (mark) =>
    marked(mark)
      .map((part) => complete(part, kind))
      .join('---\n');
  const folder = await repository({ 'a.yaml': file('before'), 'b.yaml': file('another file') });
  writeFiles(folder, { 'a.yaml': file(''), config: marked('config').join('') });
  const { findings } = await check(folder, ['--base=main', '--config=config']);
  return findings.map(({ level, rule, field, message }) => `${level} [${rule}] ${field}:\n  ${message}\n`).join('');
}

t.test('every rule is in the reference, with an example that gives what it shows', async (t) => {
  const page = readPage('docs/rules.md');
  t.strictSame(
    page.match(/(?<=^### )\S+\/\S+$/gm),
    rules.map(({ id }) => id),
  );
  for (const rule of rules) {
    const section = sectionOf(page, rule.id);
    const kind = packs.find((pack) => pack.rules.includes(rule))?.resource.kind;
    const actual = await findingsOf(codeBlocks(section, 'yaml')[0], kind);
    const [shown] = codeBlocks(section, 'text');
    const oneLine = (text) => text.replace(/\n {2}/g, ' ');
    t.equal(oneLine(actual), oneLine(shown), rule.id);
    t.ok(shown.includes(`${rule.level} [${rule.id}]`));
  }
});

t.test('the configuration page', async (t) => {
  const page = readPage('docs/configuration.md');
  t.strictSame(parseConfig(codeBlocks(page, 'yaml')[0]).exceptions.length, 1, 'its example is valid');
  for (const section of ['bootImage', 'nodeImage', 'jobImage', 'check']) {
    for (const key of Object.keys(configSchema.properties[section].properties)) {
      const row = page.split('\n').find((line) => line.startsWith(`| \`${section}.${key}\``));
      t.match(
        row,
        `| ${JSON.stringify(defaultSettings[section][key])?.replace(/.+/, '`$&`') ?? 'none'}`,
        `${section}.${key}`,
      );
    }
  }
});

t.test('the README shows what the server really answers', async (t) => {
  const cwd = scratch();
  const server = await attach(launch(process.execPath, [BIN, 'serve', '--port=0', '--metrics-port=0'], { cwd }));
  t.teardown(server.stop);
  const answer = await server.post('/validate', readPage('examples/review.json'), {
    ca: readFileSync(join(cwd, 'certs/localhost.crt')),
  });
  t.strictSame(answer.json, JSON.parse(codeBlocks(readPage('README.md'), 'json')[0]));
});

t.test('and what check really prints', async (t) => {
  const [, command, shown] = /^\$ skewguard (.*?)\n(.*)/s.exec(codeBlocks(readPage('README.md'), 'console')[0]);
  t.equal((await skewguard(command.split(' '), { cwd: ROOT })).stdout, shown);
});

t.test('the values for a first rollout leave no rule that denies at admission', async (t) => {
  const { rules: levels } = parseConfig(stringify(parse(readPage('examples/warn-first.values.yaml')).config));
  const denying = rules.filter(({ id, level }) => (levels[id] ?? level) === 'deny');
  t.strictSame(
    denying.filter(({ explanation }) => !explanation.startsWith('Files only.')),
    [],
  );
});

t.test('every link leads somewhere', async (t) => {
  for (const name of ['README.md', ...readdirSync(join(ROOT, 'docs')).map((page) => `docs/${page}`)]) {
    for (const [link, path, anchor] of readPage(name).matchAll(/\]\((?!https:)([^)#]*)#?([^)]*)\)/g)) {
      const target = path ? join(dirname(name), path) : name;
      const anchors = () =>
        readPage(target)
          .match(/(?<=^#+ ).*/gm)
          .map((title) =>
            title
              .toLowerCase()
              .replace(/[^\w -]/g, '')
              .replaceAll(' ', '-'),
          );
      t.ok(existsSync(join(ROOT, target)) && (!anchor || anchors().includes(anchor)), `${name} ${link}`);
    }
  }
});
