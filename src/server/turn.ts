import { setImmediate } from 'node:timers/promises';

let pending: Promise<void> | undefined;

/**
 * Resolves, for all its callers at once, when the event loop has read every socket that was ready. Reviews that
 * arrived together then take each step together, while its code is in the processor's cache. One alone does not wait.
 */
export function endOfTurn(): Promise<void> {
  return (pending ??= setImmediate().then(() => (pending = undefined)));
}
