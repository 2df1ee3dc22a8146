import type { Path, SubstitutionAt } from './types.js';

/** Whether the value at `path`, or one that holds it, comes from a parameter with no value. */
export function isUnknown(substitutionAt: SubstitutionAt | undefined, path: Path): boolean {
  return substitutionAt?.(path)?.unknownUntil !== undefined;
}

/** The end of a value that no unknown parameter has a say in, nor, unless trusted, a default. */
export function settledTail(
  value: string,
  path: Path,
  substitutionAt: SubstitutionAt | undefined,
  { trustDefaults }: { readonly trustDefaults: boolean },
): { readonly text: string; readonly isWhole: boolean } {
  const entry = substitutionAt?.(path);
  const until = Math.max(entry?.unknownUntil ?? -1, trustDefaults ? -1 : (entry?.defaultUntil ?? -1));
  if (!entry || until < 0) return { text: value, isWhole: true };
  return { text: entry.path.length === path.length ? value.slice(until) : '', isWhole: false };
}
