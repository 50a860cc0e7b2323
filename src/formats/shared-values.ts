import * as z from 'zod'
import { digest } from '../lib/digest'
import { stringifyJson } from '../lib/json'

/** A shorter text or list is quicker to store twice than once as a row of its own. */
const MIN_SHARED_CHARS = 16_000
const MIN_BLOCK_CHARS = 4000

const NEARBY_VALUES = 64
const VALUE_LINE = 'backup/value'

/** The shared value `id` is to be appended to the text or list at the path `at`. */
const refSchema = z.object({ at: z.array(z.union([z.string(), z.int()])), id: z.string() })

/** A JSON value with its large parts taken out. */
const packedSchema = z.object({ value: z.unknown(), refs: z.array(refSchema) })

/** A long text, or a block of a long list. Its id is a digest, so equal values are kept once. */
export const sharedValueSchema = packedSchema.extend({
  id: z.string(),
  value: z.union([z.string(), z.array(z.unknown())]),
})

export type Packed = z.infer<typeof packedSchema>
export type SharedValue = z.infer<typeof sharedValueSchema>
export type SharedValues = Map<string, SharedValue>

/** By the object that holds a text. Several events often hold one block, which is then hashed once. */
const knownTexts = new WeakMap<object, SharedValue>()

export function idOf({ value, refs }: Packed): string {
  return digest(stringifyJson([value, refs]))
}

export function idsIn({ refs }: Packed): string[] {
  return refs.map(({ id }) => id)
}

/** Takes the large parts out of a value, and adds them to `shared`, each after those that it uses. */
export function pack(value: unknown, shared: SharedValues, holder?: object): Packed {
  if (!hasLargeParts(value)) return { value, refs: [] }

  if (typeof value === 'string') return packText(value, shared, holder)
  if (Array.isArray(value)) return packList(value, shared)

  const object: object = Object(value)
  const fields = Object.entries(object).map(([key, inner]) => ({
    key,
    ...pack(inner, shared, object),
  }))
  return {
    value: Object.fromEntries(fields.map((field) => [field.key, field.value])),
    refs: fields.flatMap((field) => refsUnder(field.key, field)),
  }
}

function hasLargeParts(value: unknown): boolean {
  if (typeof value === 'string') return value.length >= MIN_SHARED_CHARS

  // The long lists of a streamed reply, of its chunks and their times, have nothing to share.
  const isPlainList = Array.isArray(value) && !(value[0] instanceof Object)
  return isPlainList ? value.some(hasLargeParts) : sizeOf(value) >= MIN_SHARED_CHARS
}

function packText(value: string, shared: SharedValues, holder: object | undefined): Packed {
  const isSame = (other: SharedValue | undefined): boolean => other?.value === value
  const held = holder && knownTexts.get(holder)
  // Comparing is far quicker than hashing, and a text is mostly repeated by the next few events.
  const nearby = shared.size <= NEARBY_VALUES ? [...shared.values()] : []
  const known = isSame(held) ? held : nearby.find(isSame)
  const text = known ?? { id: idOf({ value, refs: [] }), value, refs: [] }

  if (holder) knownTexts.set(holder, text)
  shared.set(text.id, text)
  return { value: '', refs: [{ at: [], id: text.id }] }
}

/**
 * A list of objects is cut into blocks from its end. Lists that end alike then share their blocks,
 * as do the recorded calls that forks of one import take along.
 */
function packList(items: readonly unknown[], shared: SharedValues): Packed {
  const packed = items.map((item) => pack(item, shared))
  const blocks: string[] = []
  let end = packed.length
  let size = 0

  for (let start = end - 1; start >= 0 && items[0] instanceof Object; start--) {
    size += sizeOf(packed[start])
    if (size < MIN_BLOCK_CHARS) continue

    const block = joinItems(packed.slice(start, end))
    const id = idOf(block)
    shared.set(id, { id, ...block })
    blocks.push(id)
    end = start
    size = 0
  }

  const { value, refs } = joinItems(packed.slice(0, end))
  return { value, refs: [...refs, ...blocks.reverse().map((id) => ({ at: [], id }))] }
}

function joinItems(items: readonly Packed[]): Packed & { value: unknown[] } {
  return {
    value: items.map(({ value }) => value),
    refs: items.flatMap((item, index) => refsUnder(index, item)),
  }
}

function refsUnder(key: string | number, { refs }: Packed): Packed['refs'] {
  return refs.map(({ at, id }) => ({ at: [key, ...at], id }))
}

/** Roughly the length of its JSON, found without making that. */
export function sizeOf(value: unknown): number {
  if (typeof value === 'string') return value.length
  if (!(value instanceof Object)) return value === undefined ? 0 : 4

  let size = 0
  for (const inner of Array.isArray(value) ? value : Object.values(value)) {
    if (inner !== undefined) size += 8 + sizeOf(inner)
  }
  return size
}

/** Fetches the shared values with these ids, and all that they use in turn. */
export async function gather(
  ids: readonly string[],
  fetch: (ids: string[]) => Promise<(SharedValue | undefined)[]>,
): Promise<SharedValues> {
  const shared: SharedValues = new Map()

  for (let wanted = [...new Set(ids)]; wanted.length > 0; ) {
    const found = (await fetch(wanted)).filter((value) => value !== undefined)
    for (const value of found) shared.set(value.id, value)
    wanted = [...new Set(found.flatMap(idsIn))].filter((id) => !shared.has(id))
  }
  return shared
}

/** Undoes `pack`. Throws if a shared value is missing or does not fit its place. */
export function unpack({ value, refs }: Packed, shared: SharedValues): unknown {
  const root = { value: refs.length > 0 ? structuredClone(value) : value }

  for (const { at, id } of refs) {
    const part = shared.get(id)
    if (!part) throw new Error(`its shared value ${id} is missing`)

    const path = ['value', ...at]
    const holder = Object(path.slice(0, -1).reduce(ownField, root))
    const key = path.at(-1) ?? ''
    const old = ownField(holder, key)
    const added = unpack(part, shared)

    if (old === '' && typeof added === 'string') {
      holder[key] = added
      knownTexts.set(holder, part)
    } else if (Array.isArray(old) && Array.isArray(added)) {
      for (const item of added) old.push(item)
    } else {
      throw new Error(`its shared value ${id} does not fit at ${at.join('.')}`)
    }
  }
  return root.value
}

/** A path from a file must not lead into a prototype. */
function ownField(object: unknown, key: string | number): unknown {
  return object instanceof Object && Object.hasOwn(object, key)
    ? Reflect.get(object, key)
    : undefined
}

/** An entry of a log as a line of JSON: itself, or if it has large parts, `{ value, refs }`. */
export function toLine(packed: Packed): string {
  return stringifyJson(packed.refs.length > 0 ? packed : packed.value)
}

/** Whether a parsed line is an entry with parts taken out. An entry itself has a seq. */
export function isPacked(line: unknown): boolean {
  return line instanceof Object && 'refs' in line && !('seq' in line)
}

/** Undoes `toLine`, given the parsed line. */
export function fromLine(line: unknown): Packed {
  return isPacked(line) ? packedSchema.parse(line) : { value: line, refs: [] }
}

/** The lines of a file for some entries. A shared value goes before its first use, and its id into `written`. */
export function* linesFor(entries: readonly unknown[], written: Set<string>): Generator<string> {
  for (const entry of entries) {
    const shared: SharedValues = new Map()
    const line = toLine(pack(entry, shared))

    for (const [id, value] of shared) {
      if (!written.has(id)) yield stringifyJson({ type: VALUE_LINE, ...value })
      written.add(id)
    }
    yield line
  }
}

export function isSharedValue(line: unknown): boolean {
  return line instanceof Object && 'type' in line && line.type === VALUE_LINE && !('seq' in line)
}
