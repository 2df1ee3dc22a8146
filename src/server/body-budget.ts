import { type Readable, Transform } from 'node:stream';

/** A body this small is never held back, so ordinary reviews cannot be starved by large ones. */
export const FREE_BYTES: number = 128 * 1024;

// Parsed, the three bytes `{},` take 64.
const BYTES_PER_VALUE = 32;
const [OPEN_MAP, OPEN_LIST, COMMA] = Buffer.from('{[,');

/**
 * Bounds the memory of large request bodies. It counts what has arrived, not what was promised, so a slow
 * sender holds little. Past the budget, bodies go on one at a time and TCP holds back the rest.
 */
export class BodyBudget {
  readonly #limit: number;
  #held = 0;
  /** Bodies that met a spent budget. The first is let through, so that one can always finish. */
  readonly #queue = new Map<Transform, () => void>();

  constructor(limit: number) {
    this.#limit = limit;
  }

  /** Call `release` once the request is over, however it ended. */
  meter(source: Readable): { readonly stream: Readable; readonly release: () => void } {
    let size = 0;
    let charged = 0;
    let isReleased = false;
    const stream: Transform = new Transform({
      transform: (chunk: Buffer, _encoding, done) => {
        if (isReleased) return;
        size += chunk.length;
        const cost = costOnceParsed(chunk);
        charged += cost;
        this.#held += cost;
        const pass = (): void => {
          done(null, chunk);
        };
        if (size <= FREE_BYTES || this.#held <= this.#limit || this.#first() === stream) pass();
        else this.#wait(stream, pass);
      },
    });
    source.on('error', (error) => stream.destroy(error)).pipe(stream);
    return {
      stream,
      release: () => {
        isReleased = true;
        this.#held -= charged;
        this.#queue.delete(stream);
        source.unpipe(stream).resume();
        this.#wake();
      },
    };
  }

  #first(): Transform | undefined {
    return this.#queue.keys().next().value;
  }

  #wait(stream: Transform, pass: () => void): void {
    this.#queue.set(stream, pass);
    this.#wake();
  }

  #wake(): void {
    for (const [stream, pass] of [...this.#queue]) {
      if (this.#held > this.#limit && stream !== this.#first()) return;
      this.#queue.set(stream, nothing);
      pass();
    }
  }
}

/** An estimate, which errs high: punctuation inside a string counts too. */
function costOnceParsed(chunk: Buffer): number {
  let values = 0;
  for (let index = 0; index < chunk.length; index++) {
    const byte = chunk[index];
    if (byte === OPEN_MAP || byte === OPEN_LIST || byte === COMMA) values++;
  }
  return chunk.length + values * BYTES_PER_VALUE;
}

function nothing(): void {
  // A body that is in the queue, but not waiting at the moment.
}
