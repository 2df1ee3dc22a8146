import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { at, NAME } from '../rules/fields.js';
import { GitCommit, GitError } from './git.js';
import { groupBy, only } from './group.js';
import { MANIFEST_EXTENSION, withSlashes } from './inputs.js';
import { MAX_FILE_BYTES } from './limits.js';
import type { Loaded } from './load.js';
import { identityOf, type Manifest } from './manifests.js';
import { Neighbours } from './neighbours.js';
import { Source } from './source.js';

export interface Base {
  /** Undefined for a new object. */
  readonly earlierSelf: (manifest: Manifest) => Manifest | 'ambiguous' | undefined;
  readonly neighbours: Neighbours;
}

/** The input as it was at a git ref. Only the input's own files, and those that have changed since, are read. */
export function loadBase(ref: string, paths: readonly string[], loaded: Loaded): Base {
  if (paths.includes('-')) throw new GitError('--base compares files with their history, and standard input has none.');
  const first = paths.find((path) => existsSync(path)) ?? '.';
  const commit = new GitCommit(statSync(first).isDirectory() ? first : dirname(first), ref);

  const sources = new Set(loaded.manifests.map(({ source }) => source));
  const pathOf = new Map(
    [...sources].map((source) => [source, withSlashes(relative(commit.root, realpathSync(source.file)))]),
  );
  const inputPaths = new Set(pathOf.values());
  const readAs = (path: string, bytes: Uint8Array): Manifest[] => {
    const source = new Source(join(commit.root, path), bytes);
    pathOf.set(source, path);
    return loaded.read(source).manifests;
  };

  const changed = commit.changedFiles().filter((path) => MANIFEST_EXTENSION.test(path));
  const before: Manifest[][] = [];
  const elsewhere: Manifest[][] = [];
  for (const { path, bytes } of commit.read(new Set([...inputPaths, ...changed]))) {
    before.push(readAs(path, bytes));
    // An object that is still in a file outside the input has not moved, even if a new one has its name.
    if (!inputPaths.has(path) && before.at(-1)?.length)
      elsewhere.push(readAs(path, readIfFile(join(commit.root, path))));
  }

  const earlierSelf = pair(
    before.flat(),
    [...loaded.manifests, ...elsewhere.flat()],
    ({ source }) => pathOf.get(source) ?? '',
  );
  return { earlierSelf, neighbours: new Neighbours(before.flat()) };
}

function readIfFile(file: string): Uint8Array {
  const stats = existsSync(file) ? statSync(file) : undefined;
  return stats?.isFile() && stats.size <= MAX_FILE_BYTES ? readFileSync(file) : new Uint8Array();
}

/** Pairs objects by kind, namespace and name: in the same file or else, by the likest path, in one that they left. */
function pair(
  before: readonly Manifest[],
  now: readonly Manifest[],
  pathOf: (manifest: Manifest) => string,
): Base['earlierSelf'] {
  const pairs = new Map<Manifest, Manifest>();
  // With only a generateName, every apply makes a new object.
  let left = before.filter(({ object }) => at(object, NAME) !== undefined);
  let arrived = now;
  const pairBy = (keyOf: (manifest: Manifest) => string): void => {
    const [olds, news] = [groupBy(left, keyOf), groupBy(arrived, keyOf)];
    for (const [key, group] of news) {
      const [current, earlier] = [only(group), only(olds.get(key))];
      if (current && earlier) pairs.set(current, earlier);
    }
    const taken = new Set(pairs.values());
    left = left.filter((manifest) => !taken.has(manifest));
    arrived = arrived.filter((manifest) => !pairs.has(manifest));
  };

  pairBy((manifest) => `${identityOf(manifest)}${pathOf(manifest)}`);
  // A repository for many clusters repeats a name in each one's folder, and a move keeps the start or the end of the path.
  const depth = left.reduce((most, manifest) => Math.max(most, pathOf(manifest).split('/').length), 0);
  for (let kept = depth; kept > 0; kept--) {
    pairBy((manifest) => `${identityOf(manifest)}${pathOf(manifest).split('/').slice(-kept).join('/')}`);
    pairBy((manifest) => `${identityOf(manifest)}${pathOf(manifest).split('/').slice(0, kept).join('/')}`);
  }
  pairBy(identityOf);

  const unpaired = new Set(left.map(identityOf));
  return (manifest) => pairs.get(manifest) ?? (unpaired.has(identityOf(manifest)) ? 'ambiguous' : undefined);
}
