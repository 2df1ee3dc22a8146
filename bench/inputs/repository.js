import { stream } from '../../test/support/files.js';
import { invocation, ocp, pinned, releasedDaysAgo } from '../../test/support/objects.js';

/** One in ten is wrong, and the pins are stale, so that both levels of finding are paid for. */
export function guardedObject(index) {
  const isWrong = index % 10 === 0;
  const name = `object-${index}`;
  if (index % 3 === 0) return ocp(isWrong ? '4.21' : '4.21.2');
  return index % 3 === 1
    ? pinned(isWrong ? 'latest' : releasedDaysAgo(200), { name })
    : invocation(isWrong ? 'a b' : 'a634e3a', { name });
}

function workload() {
  const metadata = { name: 'NAME', namespace: 'team' };
  const labels = () => ({ app: 'NAME' });
  const env = Array.from({ length: 20 }, (_, index) => ({ name: `OPTION_${index}`, value: String(index) }));
  const containers = [{ name: 'main', image: 'registry.example/NAME:1', env }];
  const template = { metadata: { labels: labels() }, spec: { containers } };
  return stream(
    { apiVersion: 'apps/v1', kind: 'Deployment', metadata, spec: { selector: { matchLabels: labels() }, template } },
    { apiVersion: 'v1', kind: 'Service', metadata, spec: { selector: labels(), ports: [{ port: 80 }] } },
  );
}

/** A GitOps repository in which one file in five holds a guarded kind, and the rest a Deployment and a Service. */
export function repositoryFiles(count) {
  const other = workload();
  return Object.fromEntries(
    Array.from({ length: count }, (_, index) => [
      `group-${Math.floor(index / 50)}/${index}.yaml`,
      index % 5 === 0 ? stream(guardedObject(index / 5)) : other.replaceAll('NAME', `app-${index}`),
    ]),
  );
}
