import { ANNOTATIONS, at, isMap, listAt, stringAt } from '../fields.js';
import type { KubeObject, Path, RuleContext } from '../types.js';

export const EXPECTED_TAG_ANNOTATION = 'clowder.redhat.com/expected-image-tag';
export const EXPECTED_TAG: Path = [...ANNOTATIONS, EXPECTED_TAG_ANNOTATION];
export const APP_NAME: Path = ['spec', 'appName'];
export const JOBS: Path = ['spec', 'jobs'];
export const DISABLED: Path = ['spec', 'disabled'];

export interface NamedJob {
  readonly name: string;
  /** Its place in the invocation. */
  readonly path: Path;
  /** Undefined if the ClowdApp has no such job. */
  readonly definition: JobDefinition | undefined;
}

export interface JobDefinition {
  readonly image: string;
  /** Its place in the ClowdApp. */
  readonly imagePath: Path;
  readonly isDisabled: boolean;
}

/** `completed` would not do: Clowder sets it on a disabled invocation too. */
export function hasRun(storedStatus: unknown): boolean {
  const jobMap = at(storedStatus, ['jobMap']);
  return isMap(jobMap) && Object.keys(jobMap).length > 0;
}

/** Whether Clowder has still to start jobs for this invocation. */
export function isPending({ object, storedStatus }: Pick<RuleContext, 'object' | 'storedStatus'>): boolean {
  return (
    listAt(object, JOBS).length > 0 &&
    stringAt(object, APP_NAME) !== undefined &&
    at(object, DISABLED) !== true &&
    !hasRun(storedStatus)
  );
}

/** The jobs that an invocation names, each with its definition in the ClowdApp. */
export function namedJobs(invocation: KubeObject, app: KubeObject): NamedJob[] {
  const definitions = new Map<unknown, JobDefinition>();
  listAt(app, JOBS).forEach((job, index) => {
    const name = at(job, ['name']);
    if (definitions.has(name)) return;
    definitions.set(name, {
      image: stringAt(job, ['podSpec', 'image']) ?? '',
      imagePath: [...JOBS, index, 'podSpec', 'image'],
      isDisabled: at(job, ['disabled']) === true,
    });
  });
  return listAt(invocation, JOBS).flatMap((name, index) =>
    typeof name === 'string' ? [{ name, path: [...JOBS, index], definition: definitions.get(name) }] : [],
  );
}
