import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './process.js';

export const readPage = (name) => readFileSync(join(ROOT, name), 'utf8');

/** The text under a heading, up to the next one. */
export const sectionOf = (page, title) => page.split(/^##+ /m).find((section) => section.startsWith(`${title}\n`));

export function codeBlocks(text, language) {
  const blocks = [...text.matchAll(/^```(\w+)\n(.*?)^```$/gms)];
  return blocks.filter(([, kind]) => kind === language).map(([, , code]) => code);
}
