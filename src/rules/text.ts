import { distance } from 'fastest-levenshtein';
import type { Finding, Path } from './types.js';

// Long enough for a 40-digit commit hash or a digest, which people need to see whole.
const MAX_SHOWN_LENGTH = 80;
const MAX_LISTED = 3;
const UNPRINTABLE = /[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\p{Cf}]/gu;

/** Escapes what could break a line, drive a terminal, or make the API server drop a warning. */
export function printable(text: string): string {
  return text.replace(
    UNPRINTABLE,
    (character) => `\\u${(character.codePointAt(0) ?? 0).toString(16).padStart(4, '0')}`,
  );
}

/** Keeps both ends, since an image reference is told apart by its tail. */
export function shorten(text: string, length: number = MAX_SHOWN_LENGTH): string {
  if (text.length <= length) return text;
  const half = Math.floor(length / 2);
  return `${text.slice(0, half)}...${text.slice(-half)}`;
}

/** A user's value of any type and size, as a short piece of one line. */
export function show(value: unknown): string {
  if (typeof value === 'string') return printable(JSON.stringify(shorten(value)));
  if (typeof value === 'number') return `the number ${value}`;
  if (typeof value === 'boolean') return `the boolean ${value}`;
  if (value === null || value === undefined) return 'nothing';
  return Array.isArray(value) ? 'a list' : 'a map';
}

export function listSome(items: readonly string[]): string {
  const listed = items.slice(0, MAX_LISTED).join(', ');
  return items.length > MAX_LISTED ? `${listed} and ${items.length - MAX_LISTED} more` : listed;
}

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? '' : 's'}`;
}

/** The candidate that is fewest edits away, whatever the case. */
export function nearest(word: string, candidates: readonly string[]): string {
  const typed = shorten(word).toLowerCase();
  const distances = candidates.map((candidate) => distance(typed, candidate.toLowerCase()));
  return candidates[distances.indexOf(Math.min(...distances))] ?? '';
}

/** The fix for a value such as `${TAG}`, `$(TAG)` or `{{ tag }}`. Undefined for any other. */
export function fixForVariable(value: unknown): string | undefined {
  const isVariable = typeof value === 'string' && /\$[{(\w]|\{\{/.test(value);
  return isVariable ? 'A variable was never substituted; give it a value before applying.' : undefined;
}

/** A likely cause of a syntax error that nobody can see. It comes with text pasted from a web page. */
export function invisibleCause(line: string): string | undefined {
  return line.includes('\u00a0') ? 'this line has a no-break space. Replace it with a plain one' : undefined;
}

export function formatPath(path: Path): string {
  let field = '';
  for (const key of path) {
    if (typeof key === 'number') field += `[${key}]`;
    else if (/^\w{1,80}$/.test(key)) field += field ? `.${key}` : key;
    else field += `[${printable(shorten(key))}]`;
  }
  return field;
}

export function formatFinding({ rule, field, message }: Finding): string {
  return `[${rule}] ${field}: ${message}`;
}
