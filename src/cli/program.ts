import { Command, Option } from 'commander';
import { formats } from '../report/formats.js';
import { addParameter, date, seconds, wholeNumber } from './arguments.js';
import { VERSION } from './version.js';

interface CommandModule<Flags> {
  /** Resolves to the exit code. */
  run(flags: Flags, operands: string[]): Promise<number>;
}

export function buildProgram(): Command {
  const program = new Command('skewguard')
    .description('Tells you, as you make a change, that it would boot or run the wrong image.')
    .version(VERSION)
    .option('--config <file>', 'the config file')
    .option(
      '--image-support-window-warning-days <days>',
      'overrides nodeImage.supportWindowDays (90)',
      wholeNumber(36_500),
    )
    .configureHelp({ showGlobalOptions: true })
    .exitOverride();

  /** A command's code is loaded only when it runs: `check` never pays for Fastify or the Kubernetes client. */
  const command = <Flags>(usage: string, description: string, load: () => Promise<CommandModule<Flags>>): Command => {
    const added = program.command(usage).description(description);
    return added.action(async () => {
      process.exitCode = await (await load()).run(added.optsWithGlobals() as Flags, added.args);
    });
  };

  const port = wholeNumber(65_535);
  command('serve', 'answer admission reviews over HTTPS', () => import('./commands/serve.js'))
    .option('--host <address>', 'the address to listen on', '127.0.0.1')
    .option('--port <port>', 'the HTTPS port of /validate and /mutate', port, 8443)
    .option('--metrics-port <port>', 'the HTTP port of /healthz, /readyz and /metrics', port, 8080)
    .option('--tls-cert-file <file>', 'the serving certificate; without it, one for localhost is made in certs/')
    .option('--tls-private-key-file <file>', 'its private key')
    .option('--client-ca-file <file>', 'answer only callers with a certificate from this CA')
    .option('--kubeconfig <file>', 'the cluster to read, when not in a pod')
    .option('--audit-interval <seconds>', 'the pause between sweeps; 0 turns them off', seconds, 60)
    .option('--shutdown-delay <seconds>', 'how long to keep answering after SIGTERM', seconds, 5)
    .addOption(
      new Option('--log-level <level>', 'the least level to log')
        .choices(['trace', 'debug', 'info', 'warn', 'error', 'fatal', 'silent'])
        .default('info'),
    );

  withReport(
    command(
      'check [paths...]',
      'judge files, folders (default: .) or standard input (-)',
      () => import('./commands/check.js'),
    ),
  )
    .option('--base <git-ref>', 'judge each object as a change from this commit')
    .option('-p, --param <KEY=VALUE>', 'a Template parameter; may be repeated', addParameter)
    .option('--param-file <file>', 'Template parameters, one KEY=VALUE a line')
    .option('--now <date>', 'judge as of this date', date);

  command(
    'stamp [paths...]',
    "give each ClowdJobInvocation its ClowdApp's image tag",
    () => import('./commands/stamp.js'),
  ).option('--write', 'edit the files in place, instead of printing them');

  withReport(
    withCluster(command('audit', 'judge what a cluster already holds', () => import('./commands/audit.js'))),
  ).option('-n, --namespace <namespace>', 'only the ClowdJobInvocations of this namespace');

  withCluster(
    command('doctor', 'find out whether a cluster is really protected', () => import('./commands/doctor.js')),
  );
  command('rules [rule-id]', 'list the rules, or explain one', () => import('./commands/rules.js'));
  return program;
}

function withReport(command: Command): Command {
  return command
    .addOption(new Option('--format <format>', 'the output format').choices(Object.keys(formats)).default('text'))
    .addOption(
      new Option('--fail-on <level>', 'the least level that gives exit code 1')
        .choices(['deny', 'warn'])
        .default('deny'),
    );
}

function withCluster(command: Command): Command {
  return command
    .option('--kubeconfig <file>', 'the kubeconfig (default: as kubectl finds it)')
    .option('--context <context>', 'the context in it');
}
