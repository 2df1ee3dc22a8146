import { PassThrough } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import t from 'tap';
import { BodyBudget, FREE_BYTES } from '../../dist/server/body-budget.js';

const SIZE = 3 * FREE_BYTES;

/** Sends bodies at once into a budget that has room for the bytes of four. */
function send(...bodies) {
  const budget = new BodyBudget(4 * SIZE);
  const metered = bodies.map((body) => budget.meter(new PassThrough().end(body)));
  for (const { stream } of metered) stream.resume();
  return {
    release: (index) => metered[index].release(),
    async arrived() {
      await setImmediate();
      return metered.map(({ stream }) => stream.readableEnded);
    },
  };
}

t.test('bodies within the budget go together', async (t) => {
  t.strictSame(await send(...Array(3).fill('x'.repeat(SIZE))).arrived(), [true, true, true]);
});

t.test('bodies that swell when parsed go one at a time, and hold up no small one', async (t) => {
  const { arrived, release } = send(...Array(3).fill('{},'.repeat(SIZE / 3)), '{}');
  t.strictSame(await arrived(), [true, false, false, true]);
  release(0);
  t.strictSame(await arrived(), [true, true, false, true]);
  release(1);
  t.strictSame(await arrived(), [true, true, true, true]);
});
