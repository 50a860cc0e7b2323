import { LRUCache } from 'lru-cache'
import { checkFileSize } from './file-error'
import {
  gather,
  idOf,
  idsIn,
  type Packed,
  type SharedValue,
  sharedValueSchema,
  sizeOf,
  unpack,
} from './shared-values'

/** A value is mostly used straight after its line, or by every run of an experiment. */
const CACHED_CHARS = 20_000_000

/** The shared values of a file that is being read. It holds only the recent ones, and reads others again. */
export class SharedValueIndex {
  readonly #places = new Map<
    string,
    { readonly readAgain: () => unknown; readonly unpackedSize: number }
  >()
  readonly #recent = new LRUCache<string, SharedValue>({
    maxSize: CACHED_CHARS,
    sizeCalculation: sizeOf,
  })

  /** `readAgain` gives the same parsed line, or a promise of it. */
  add(line: unknown, readAgain: () => unknown): void {
    const shared = sharedValueSchema.parse(line)
    const { id, value } = shared

    // Storage goes by a text's id, so a wrong one would put this text into other sessions.
    if (typeof value === 'string' && idOf(shared) !== id)
      throw new Error('its text does not match its id')
    if (this.#places.has(id)) return

    this.#places.set(id, { readAgain, unpackedSize: this.unpackedSize(shared) })
    this.#recent.set(id, shared)
  }

  /** Throws unless all that it uses came earlier in the file, and the whole is within the limit. */
  unpackedSize(packed: Packed): number {
    let size = sizeOf(packed.value)

    for (const id of idsIn(packed)) {
      const place = this.#places.get(id)
      if (!place) throw new Error(`its shared value ${id} is missing`)
      size += place.unpackedSize
    }
    checkFileSize(size, 'Unpacked, an event')
    return size
  }

  async unpack(packed: Packed): Promise<unknown> {
    this.unpackedSize(packed)

    const fetch = (ids: string[]) => Promise.all(ids.map((id) => this.#read(id)))
    return unpack(packed, await gather(idsIn(packed), fetch))
  }

  async #read(id: string): Promise<SharedValue | undefined> {
    const place = this.#places.get(id)
    const shared =
      this.#recent.get(id) ?? (place && sharedValueSchema.parse(await place.readAgain()))

    this.#recent.set(id, shared)
    return shared
  }
}
