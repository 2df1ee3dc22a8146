import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import t from 'tap';
import { parse } from 'yaml';
import { codeBlocks, readPage, sectionOf } from '../support/docs.js';
import { git, gitUrlOfProject, repository, stream } from '../support/files.js';
import { nodeClass } from '../support/objects.js';
import { must, run, scratch, writeFiles } from '../support/process.js';

const url = await gitUrlOfProject();
const commit = (await git(fileURLToPath(url), 'rev-parse', 'HEAD')).trim();
const recipe = (title) =>
  codeBlocks(sectionOf(readPage('docs/gitops.md'), title), 'yaml')[0]
    .replace('SKEWGUARD_GIT_URL', url)
    .replace('COMMIT', commit);

/** A pull request, merged as a runner checks it out. Only its base shows that it is a downgrade. */
async function pullRequest() {
  const pool = (kubernetesVersion) => ({ 'pool.yaml': stream(nodeClass({ versions: { kubernetesVersion } })) });
  const cwd = await repository(pool('1.34.1'));
  const base = (await git(cwd, 'rev-parse', 'HEAD')).trim();
  await git(cwd, 'switch', '--quiet', '--create', 'change');
  writeFiles(cwd, pool('1.33.2'));
  await git(cwd, 'commit', '--quiet', '--all', '--message=change');
  await git(cwd, 'switch', '--quiet', 'main');
  await git(cwd, 'merge', '--quiet', '--no-ff', '--no-edit', 'change');
  return { cwd, base };
}

const env = { npm_config_prefer_offline: 'true' };

t.test('GitHub Actions', async (t) => {
  const workflow = recipe('GitHub Actions');
  await t.resolves(must('actionlint', ['-'], { input: workflow }));
  const [checkout, , step] = parse(workflow).jobs.check.steps;
  const cwd = scratch();
  await git(
    cwd,
    'clone',
    '--quiet',
    `--depth=${checkout.with['fetch-depth']}`,
    `file://${(await pullRequest()).cwd}`,
    '.',
  );
  t.match(await run('bash', ['-ec', step.run], { cwd, env }), {
    code: 1,
    stdout: /^::error file=pool\.yaml.*is a downgrade/m,
  });
});

t.test('GitLab CI', async (t) => {
  const { script, artifacts } = parse(recipe('GitLab CI')).skewguard;
  const { cwd, base } = await pullRequest();
  const options = { cwd, env: { ...env, CI_MERGE_REQUEST_DIFF_BASE_SHA: base } };
  t.equal((await run('bash', ['-ec', script.join('\n')], options)).code, 1);
  t.match(readFileSync(join(cwd, artifacts.reports.junit), 'utf8'), /^<\?xml.*<failure .*is a downgrade/s);
});

t.test('pre-commit', async (t) => {
  const cwd = await repository({ '.pre-commit-config.yaml': recipe('pre-commit') });
  const options = { cwd, env: { ...env, PRE_COMMIT_HOME: scratch() } };
  const commitPin = async (imageVersion) => {
    writeFiles(cwd, { 'pool.YAML': stream(nodeClass({ imageVersion })) });
    await git(cwd, 'add', '.');
    return run('pre-commit', ['run'], options);
  };
  t.match(await commitPin('latest'), { code: 1, stdout: 'node-image/version-format' });
  t.match(await commitPin('202604.24.0'), { code: 0, stdout: 'Passed' });
});
