import { setFlagsFromString } from 'node:v8';

/**
 * V8 lets garbage grow to several times the live heap, which suits a program that owns its machine. Set here,
 * the two factors hold however the command is started. They bound garbage only, so they cannot cause an out-of-memory.
 */
export function keepHeapSmall(): void {
  // The young generation keeps the size that loading the modules gave it. Any smaller costs throughput.
  setFlagsFromString('--semi-space-growth-factor=1');
  setFlagsFromString('--heap-growing-percent=30');
}
