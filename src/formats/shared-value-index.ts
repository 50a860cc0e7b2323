import { LRUCache } from 'lru-cache'
import { type ByteSource, type Range, textIn } from './byte-source'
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

/** The shared values of a backup that is being read. It keeps their places, and reads them again when asked. */
export class SharedValueIndex {
  readonly #places = new Map<string, Range & { readonly unpackedSize: number }>()
  readonly #recent = new LRUCache<string, SharedValue>({
    maxSize: CACHED_CHARS,
    sizeCalculation: sizeOf,
  })

  constructor(private readonly source: ByteSource) {}

  add(line: unknown, { start, end }: Range): void {
    const shared = sharedValueSchema.parse(line)
    const { id, value } = shared

    // Storage goes by a text's id, so a wrong one would put this text into other sessions.
    if (typeof value === 'string' && idOf(shared) !== id)
      throw new Error('its text does not match its id')
    if (this.#places.has(id)) return

    this.#places.set(id, { start, end, unpackedSize: this.unpackedSize(shared) })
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
    const fetch = (ids: string[]) => Promise.all(ids.map((id) => this.#read(id)))
    return unpack(packed, await gather(idsIn(packed), fetch))
  }

  async #read(id: string): Promise<SharedValue | undefined> {
    const place = this.#places.get(id)
    const shared =
      this.#recent.get(id) ??
      (place && sharedValueSchema.parse(JSON.parse(await textIn(this.source, place))))

    this.#recent.set(id, shared)
    return shared
  }
}
