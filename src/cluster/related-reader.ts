import { at, listAt, NAME, stringAt } from '../rules/fields.js';
import { APP_NAME, JOBS } from '../rules/job-image/invocation.js';
import { nodeClassOf, relatedResources, SINGLETON_NAMES } from '../rules/related.js';
import type { KubeObject, Lookup, ReadRelated, Related, RelatedKey } from '../rules/types.js';
import { type Api, briefCause, get, hasStatus } from './api.js';
import { list } from './list.js';
import { isObjectName, pathOf } from './paths.js';

export interface ReadPolicy {
  /** The reads of one call start together, so they share this deadline. */
  readonly deadlineMs: number;
  /** How long an answer may be used again. With 0 it is shared only while in flight. */
  readonly keepMs: (key: RelatedKey, state: Lookup<unknown>['state']) => number;
}

/** Fresh, and well inside the webhook's 5 s timeout. The two singletons change perhaps once a month. */
export const ADMISSION_READS: ReadPolicy = {
  deadlineMs: 1000,
  keepMs: (key, state) => (key in SINGLETON_NAMES && state === 'found' ? 3000 : 0),
};

/** For a reader that lives for one sweep. It keeps failures too, so that one is not repeated for every object. */
export const SWEEP_READS: ReadPolicy = { deadlineMs: 30_000, keepMs: () => Infinity };

const ABSENT = { state: 'absent' } as const;

export function relatedReader(api: Api, policy: ReadPolicy): ReadRelated {
  const reads = new Map<string, { lookup: Promise<Lookup<unknown>>; expires: number }>();

  function share<T>(
    key: RelatedKey,
    path: string,
    read: (signal: AbortSignal) => Promise<T | undefined>,
  ): Promise<Lookup<T>> {
    const shared = reads.get(path);
    if (shared && shared.expires > performance.now()) return shared.lookup as Promise<Lookup<T>>;
    const lookup = toLookup(read(AbortSignal.timeout(policy.deadlineMs))).then((result) => {
      const keepMs = policy.keepMs(key, result.state);
      if (keepMs > 0) reads.set(path, { lookup, expires: performance.now() + keepMs });
      else reads.delete(path);
      return result;
    });
    reads.set(path, { lookup, expires: Infinity });
    return lookup;
  }

  async function readOne(key: RelatedKey, object: KubeObject, namespace: string | undefined): Promise<Lookup<unknown>> {
    const resource = relatedResources[key];
    if (key === 'nodeClaims') {
      const path = pathOf(resource);
      const byClass = await share(key, path, (signal) => claimsByClass(list(api, path, signal)));
      return byClass.state === 'found' ? { state: 'found', value: byClass.value.get(at(object, NAME)) ?? [] } : byClass;
    }
    if (key === 'clowdApp') {
      const name = stringAt(object, APP_NAME);
      if (!isObjectName(name)) return ABSENT;
      if (!isObjectName(namespace)) return { state: 'unknown', reason: 'no namespace' };
      const path = pathOf(resource, { namespace, name });
      return share(key, path, async (signal) => jobsOnly(await get(api, path, signal)));
    }
    const path = pathOf(resource, { name: SINGLETON_NAMES[key] });
    return share(key, path, (signal) => get(api, path, signal));
  }

  return async (keys, object, namespace) => {
    const entries = await Promise.all(keys.map(async (key) => [key, await readOne(key, object, namespace)]));
    return Object.fromEntries(entries) as Related;
  };
}

async function toLookup<T>(read: Promise<T | undefined>): Promise<Lookup<T>> {
  try {
    const value = await read;
    return value === undefined ? ABSENT : { state: 'found', value };
  } catch (error) {
    return hasStatus(error, 404) ? ABSENT : { state: 'unknown', reason: briefCause(error) };
  }
}

// These two keep only what the rules read: a ClowdApp can be hundreds of kB, and a cluster has thousands of nodes.

function jobsOnly(app: KubeObject | undefined): KubeObject | undefined {
  const jobs = listAt(app, JOBS).map((job) => ({
    name: at(job, ['name']),
    disabled: at(job, ['disabled']),
    podSpec: { image: at(job, ['podSpec', 'image']) },
  }));
  return app && { spec: { jobs } };
}

async function claimsByClass(claims: AsyncIterable<KubeObject>): Promise<Map<unknown, KubeObject[]>> {
  const byClass = new Map<unknown, KubeObject[]>();
  for await (const claim of claims) {
    const className = nodeClassOf(claim);
    if (className === undefined) continue;
    const conditions = listAt(claim, ['status', 'conditions']).filter((entry) => at(entry, ['type']) === 'Drifted');
    const ofClass = byClass.get(className) ?? [];
    ofClass.push({ status: { imageID: at(claim, ['status', 'imageID']), conditions } });
    byClass.set(className, ofClass);
  }
  return byClass;
}
