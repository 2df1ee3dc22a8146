import { once } from 'node:events';
import { destination, type Logger, pino } from 'pino';

const BATCH_BYTES = 8 * 1024;
const FLUSH_EVERY_MS = 50;
const CLOSE_TIMEOUT_MS = 2000;
// If nothing reads the log, lose lines rather than the process.
const MAX_BACKLOG_BYTES = 16 * 1024 * 1024;

/** JSON lines on standard output, written in batches off the request path. */
export function createLog(level: string, onDrop: () => void): { log: Logger; closeLog: () => Promise<void> } {
  const stream = destination({
    sync: false,
    minLength: BATCH_BYTES,
    maxLength: MAX_BACKLOG_BYTES,
    periodicFlush: FLUSH_EVERY_MS,
  });
  stream.on('drop', onDrop);
  return {
    log: pino({ level, base: null, formatters: { level: (label) => ({ level: label }) } }, stream),
    async closeLog() {
      const closed = once(stream, 'close', { signal: AbortSignal.timeout(CLOSE_TIMEOUT_MS) });
      stream.end();
      // Whoever read the log may be gone.
      await closed.catch(() => undefined);
    },
  };
}
