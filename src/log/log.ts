import {
  type Chunk,
  type ChunkEvent,
  type ChunkRun,
  cutRun,
  pack,
  packRun,
  runEnd,
  unpack,
} from './chunks'
import type { LogEvent } from './events'

/** What storage holds and the worker sends: an event, or a packed run of chunks. */
export type Entry = LogEvent | ChunkRun

/** An entry with its chunks unpacked. */
export function eventsOf(entry: Entry): (LogEvent | ChunkEvent)[] {
  return entry.type === 'assistant/chunks' ? unpack(entry) : [entry]
}

/** The seq that follows the last of some entries. */
export function endOf(entries: readonly Entry[]): number | undefined {
  const last = entries.at(-1)
  return last?.type === 'assistant/chunks' ? runEnd(last) : last && last.seq + 1
}

/** How many of `items`, which are in seq order, come before `seq`. */
export function countBefore(items: readonly { readonly seq: number }[], seq: number): number {
  let low = 0
  let high = items.length

  while (low < high) {
    const middle = (low + high) >>> 1
    if ((items[middle]?.seq ?? seq) < seq) low = middle + 1
    else high = middle
  }
  return low
}

/** A session's append-only list of events. Chunks are kept apart, so that folds never meet them. */
export class Log {
  readonly #events: LogEvent[] = []
  readonly #runs: ChunkRun[] = []
  #length: number

  /** With a `firstSeq`, it holds only the part of a log from there on. */
  constructor(entries: Iterable<Entry> = [], firstSeq = 0) {
    this.#length = firstSeq
    for (const entry of entries) this.add(entry)
  }

  /** The number of events, chunks included, which is also the next seq. */
  get length(): number {
    return this.#length
  }

  /** Every event but the chunks. */
  get events(): readonly LogEvent[] {
    return this.#events
  }

  add(entry: Entry): void {
    if (entry.type === 'assistant/chunks') {
      this.#advance(entry.seq, entry.texts.length)
      packRun(this.#runs, entry)
    } else {
      this.#advance(entry.seq)
      this.#events.push(entry)
    }
  }

  addChunk(chunk: Chunk, time: number, seq: number = this.#length): void {
    this.#advance(seq)
    pack(this.#runs, chunk, seq, time)
  }

  eventsIn(from: number, to: number): LogEvent[] {
    return this.#events.slice(countBefore(this.#events, from), countBefore(this.#events, to))
  }

  runs(from: number, to: number = this.#length): ChunkRun[] {
    const first = Math.max(0, countBefore(this.#runs, from) - 1)

    return this.#runs
      .slice(first, countBefore(this.#runs, to))
      .filter((run) => runEnd(run) > from)
      .map((run) => cutRun(run, from, to))
  }

  entries(from = 0, to: number = this.#length): Entry[] {
    return [...this.eventsIn(from, to), ...this.runs(from, to)].sort((a, b) => a.seq - b.seq)
  }

  #advance(seq: number, count = 1): void {
    if (seq !== this.#length) {
      throw new Error(`expected event ${this.#length} but found ${seq}`)
    }
    this.#length += count
  }
}
