import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { run } from '../test/support/process.js';

export const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

/** Runs every side once a round, each round starting one further on, and gives the median of each figure. */
export async function alternate(rounds, sides) {
  const names = Object.keys(sides);
  const samples = Object.fromEntries(names.map((name) => [name, []]));
  for (let round = 0; round < rounds; round++) {
    for (const index of names.keys()) {
      const name = names[(index + round) % names.length];
      samples[name].push(await sides[name]());
    }
  }
  const medians = (all) =>
    Object.fromEntries(Object.keys(all[0]).map((figure) => [figure, median(all.map((one) => one[figure]))]));
  return Object.fromEntries(names.map((name) => [name, medians(samples[name])]));
}

export async function timed(action) {
  const started = performance.now();
  await action();
  return { ms: performance.now() - started };
}

/** GNU time gives the peak RSS, in KiB. Exit code 1 only means findings. */
export async function measureCommand(command, cwd) {
  let result;
  const { ms } = await timed(async () => (result = await run('time', ['--format=%M', ...command], { cwd })));
  assert.ok(result.code <= 1, result.stderr);
  return { ms, 'peak MB': (Number(result.stderr.trim().split('\n').at(-1)) * 1024) / 1e6 };
}

/** In millions of bytes. Linux only. */
export function memoryOf({ pid }) {
  const status = readFileSync(`/proc/${pid}/status`, 'utf8');
  const megabytes = (field) => (Number(new RegExp(`${field}:\\s+(\\d+)`).exec(status)[1]) * 1024) / 1e6;
  return { now: megabytes('VmRSS'), peak: megabytes('VmHWM') };
}

const rounded = (value) => (value >= 100 ? Math.round(value) : Number(value.toPrecision(3)));

export function show(title, rows) {
  console.log(`\n${title}`);
  for (const [name, figures] of Object.entries(rows)) {
    console.log(
      `  ${name.padEnd(48)} ${Object.entries(figures)
        .map(([unit, value]) => `${unit} ${rounded(value)}`)
        .join(', ')}`,
    );
  }
}

export function target(name, value, { atLeast = -Infinity, atMost = Infinity }) {
  const isMet = value >= atLeast && value <= atMost;
  const bound = atMost === Infinity ? `at least ${atLeast}` : `at most ${atMost}`;
  console.log(`  ${isMet ? 'met   ' : 'MISSED'} ${name}: ${rounded(value)} (${bound})`);
  if (!isMet) process.exitCode = 1;
}
