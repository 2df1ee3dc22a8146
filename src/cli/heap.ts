import { setFlagsFromString } from 'node:v8';

/**
 * V8 lets garbage grow to several times the live heap, which suits a program that owns its machine. Set here, the
 * factor holds however the command is started. It bounds garbage only, so it cannot cause an out-of-memory.
 */
export function keepHeapSmall(): void {
  setFlagsFromString('--heap-growing-percent=30');
}
