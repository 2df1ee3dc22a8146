import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { gitUrlOfProject } from '../support/files.js';
import { launch, must, ROOT, run, scratch, writeFiles } from '../support/process.js';
import { attach } from '../support/server.js';

const PROGRAM = `
import { evaluate, type Finding, parseOcpVersion, withDefaults } from 'skewguard';

const object = { apiVersion: 'karpenter.azure.com/v1beta1', kind: 'AKSNodeClass', spec: { imageVersion: 'latest' } };
const findings: Finding[] = evaluate({ object, settings: withDefaults(), now: new Date() });
export const result: string = \`\${findings[0]?.rule} \${parseOcpVersion('4.21.2')?.minor}\`;

// @ts-expect-error A level is one of four words.
withDefaults({ rules: { 'boot-image/mode': 'block' } });
// @ts-expect-error The types of semver came along.
export const major: string | undefined = parseOcpVersion('4.21.2')?.major;
`;

const SOURCES = {
  async 'the npm pack tarball'() {
    const folder = scratch();
    const name = (await must('npm', ['pack', '--silent', `--pack-destination=${folder}`], { cwd: ROOT })).trim();
    return join(folder, name);
  },
  'a git URL': async () => `git+${await gitUrlOfProject()}`,
};

for (const [name, source] of Object.entries(SOURCES)) {
  t.test(name, async (t) => {
    const cwd = scratch({ 'package.json': '{"type": "module"}' });
    await must('npm', ['install', '--prefer-offline', await source()], { cwd });
    const bin = join(cwd, 'node_modules/.bin/skewguard');
    const { version } = JSON.parse(readFileSync(join(ROOT, 'package.json')));
    t.equal(await must(bin, ['--version'], { cwd }), `${version}\n`);

    const template = [join(ROOT, 'examples/app-template.yaml'), '-p', 'IMAGE_TAG=a634e3a'];
    const checked = await run(bin, ['check', ...template, '-p', `IMAGE_DIGEST=sha256:${'b'.repeat(64)}`], { cwd });
    t.match(checked, { code: 1, stdout: 'job-image/never-starts' }, 'checks');

    const server = await attach(launch(bin, ['serve', '--port=0', '--metrics-port=0'], { cwd }));
    const ca = readFileSync(join(cwd, 'certs/localhost.crt'));
    const answer = await server.post('/validate', readFileSync(join(ROOT, 'examples/review.json')), { ca });
    t.equal(answer.json.response.allowed, false, 'serves');
    t.equal(await server.stop(), 0);

    writeFiles(cwd, { 'program.ts': PROGRAM, empty: '' });
    const audited = await run(bin, ['audit', '--kubeconfig=empty'], { cwd });
    t.match(audited, { code: 2, stderr: /kubeconfig/ }, 'loads the Kubernetes client');
    await must(join(ROOT, 'node_modules/.bin/tsc'), ['--strict', '--module', 'nodenext', 'program.ts'], { cwd });
    const printed = await must(process.execPath, ['-e', "import('./program.js').then((m) => console.log(m.result))"], {
      cwd,
    });
    t.equal(printed, 'node-image/version-format 21\n', 'is a typed library');
    t.equal(await must(process.execPath, ['-p', "require('skewguard/config.schema.json').type"], { cwd }), 'object\n');
  });
}
