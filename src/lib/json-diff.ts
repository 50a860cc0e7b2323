import { align } from './align'
import { groupBy } from './group-by'
import {
  containerOf,
  type JsonContainer,
  type JsonEntry,
  type JsonNode,
  nameOf,
  pathTo,
  plainValue,
  readContainer,
} from './json-node'

interface Place {
  /** In the later text, but for what was removed. The whole value has an empty path. */
  readonly path: string
  /** The name of the outermost item that it is in: a tool's name, or a message's role. */
  readonly name: string
}

/** A part that was added, removed or changed. */
export interface ValueChange extends Place {
  readonly kind: 'value'
  readonly before?: JsonNode
  readonly after?: JsonNode
}

/** The same value with its keys in another order, with other spacing or escapes, or moved in its list. */
export interface WritingChange extends Place {
  readonly kind: 'order' | 'spelling' | 'moved'
}

export type JsonChange = ValueChange | WritingChange

/**
 * How two JSON texts differ, part by part. Texts that differ always give a change.
 * Gives nothing unless both are an object or a list.
 */
export function jsonDiff(before: string, after: string): JsonChange[] | undefined {
  const [old, now] = [readContainer(before), readContainer(after)]
  if (!old || !now) return undefined

  const place = { path: '', name: '' }
  return orSpelling(compare(old, now, place), before !== after, place)
}

function orSpelling(changes: JsonChange[], differs: boolean, place: Place): JsonChange[] {
  return changes.length === 0 && differs ? [{ kind: 'spelling', ...place }] : changes
}

function compare(before: JsonNode, after: JsonNode, place: Place): JsonChange[] {
  if (before.source === after.source) return []
  if (before.kind === 'string' && after.kind === 'string' && before.text === after.text)
    return [{ kind: 'spelling', ...place }]

  const [old, now] = [containerOf(before), containerOf(after)]
  if (!old || !now || before.kind !== after.kind || old.kind !== now.kind)
    return [{ kind: 'value', ...place, before, after }]

  const pairs = old.kind === 'object' ? pairFields(old, now) : pairItems(old, now)
  const changes = pairs.flatMap((pair) => compareEntries(pair, place))

  if (old.kind === 'object' && isReordered(pairs, old)) changes.unshift({ kind: 'order', ...place })
  else if (isRespaced(pairs)) changes.unshift({ kind: 'spelling', ...place })
  return orSpelling(changes, true, place)
}

type Pair = { readonly isMoved?: boolean } & (
  | { readonly old: JsonEntry; readonly now?: undefined }
  | { readonly old?: JsonEntry; readonly now: JsonEntry }
)

function compareEntries({ old, now, isMoved }: Pair, parent: Place): JsonChange[] {
  const { key, node } = now ? now : old
  const name = parent.name || (typeof key === 'number' ? nameOf(node) : '')
  const place = { path: pathTo(parent.path, key), name }

  if (isMoved) return [{ kind: 'moved', ...place }]
  if (old && now) return compare(old.node, now.node, place)
  return [{ kind: 'value', ...place, before: old?.node, after: now?.node }]
}

/** A key that is written twice is paired in the order written. */
function pairFields(before: JsonContainer, after: JsonContainer): Pair[] {
  const unpaired = groupBy(before.entries, ({ key }) => key)
  const pairs = after.entries.map((now) => ({ old: unpaired.get(now.key)?.shift(), now }))

  return [...[...unpaired.values()].flat().map((old) => ({ old })), ...pairs]
}

/** Equal items are paired first, then those that only moved, then those of one name. */
function pairItems(before: JsonContainer, after: JsonContainer): Pair[] {
  const sourceOf = ({ node }: JsonEntry): string => node.source
  const stretches = align(before.entries, after.entries, sourceOf)
  const changed = stretches.filter(({ isSame }) => !isSame)
  const gone = groupBy(
    changed.flatMap((stretch) => stretch.before),
    sourceOf,
  )
  const moved = new Set<JsonEntry>()

  for (const now of changed.flatMap((stretch) => stretch.after)) {
    const old = gone.get(sourceOf(now))?.pop()
    if (old) moved.add(old).add(now)
  }

  const stays = (entry: JsonEntry): boolean => !moved.has(entry)
  return stretches.flatMap((stretch) => [
    ...stretch.after.filter((now) => moved.has(now)).map((now) => ({ now, isMoved: true })),
    ...pairByName(stretch.before.filter(stays), stretch.after.filter(stays)),
  ])
}

function pairByName(olds: readonly JsonEntry[], nows: readonly JsonEntry[]): Pair[] {
  return align(olds, nows, ({ node }) => nameOf(node)).flatMap(({ isSame, before, after }) =>
    isSame
      ? after.map((now, place): Pair => ({ old: before[place], now }))
      : [...before.map((old) => ({ old })), ...after.map((now) => ({ now }))],
  )
}

function isReordered(pairs: readonly Pair[], before: JsonContainer): boolean {
  const kept = pairs.flatMap(({ old, now }) => (old && now ? [old] : []))
  const isKept = new Set(kept)

  return before.entries.filter((old) => isKept.has(old)).some((old, place) => old !== kept[place])
}

/** An entry that became the first, or ceased to be, differs by its comma, which says nothing. */
function isRespaced(pairs: readonly Pair[]): boolean {
  const hasComma = ({ lead }: JsonEntry): boolean => lead.trimStart().startsWith(',')

  return pairs.some(
    ({ old, now }) => old && now && old.lead !== now.lead && hasComma(old) === hasComma(now),
  )
}

export function verbOf({ before, after }: ValueChange): 'changed' | 'added' | 'removed' {
  if (before && after) return 'changed'
  return after ? 'added' : 'removed'
}

/** An order in which a thousand removed messages do not bury the one tool that changed after them. */
export function rarestFirst(changes: readonly ValueChange[]): ValueChange[] {
  return [...groupBy(changes, verbOf).values()].sort((a, b) => a.length - b.length).flat()
}

/** The two sides of a change as texts to compare. They are never the same. */
export function textsOf({ before, after }: ValueChange): { before: string; after: string } {
  if (before?.kind === 'string' && after?.kind === 'string')
    return { before: before.text, after: after.text }

  const [old, now] = [before ? outline(before) : '', after ? outline(after) : '']
  if (old !== now) return { before: old, after: now }
  return { before: before?.source ?? '', after: after?.source ?? '' }
}

/** A value with one field a line, its strings unescaped, and the JSON inside them opened. */
function outline(node: JsonNode): string {
  const container = containerOf(node)
  if (!container || container.entries.length === 0) return plainValue(node)

  const lines = container.entries.map(({ key, node: inner }) => {
    const text = outline(inner)
    const indented = text.replaceAll('\n', '\n  ')
    if (typeof key === 'number') return `• ${indented}`

    const isBlock = text.includes('\n') || containerOf(inner)?.entries.length
    return `${key}:${isBlock ? '\n  ' : ' '}${indented}`
  })
  return lines.join('\n')
}
