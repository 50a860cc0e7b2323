import { containerOf, type JsonEntry, type JsonNode, pathTo, plainValue } from './json-node'
import { memoize } from './memoize'
import { count } from './numbers'
import { oneLine } from './shorten'

/** A row has at most this many below it. More are put in ranges, so few rows are ever drawn. */
const RANGE = 100
/** A longer string folds. */
const INLINE_CHARS = 160
/** About how many lines are open at first, and how many of them one text counts for at most. */
const FIRST_LINES = { all: 60, text: 20 }
const LINE_CHARS = 50

/** A row of a JSON tree. */
export interface JsonRow {
  /** The places that lead to it from the root, such as `0.3.1`. */
  readonly id: string
  /** A `text` row holds the long string of the row above. A `range` holds some of its entries. */
  readonly kind: 'value' | 'text' | 'range'
  readonly label: string | number
  readonly path: string
  readonly node: JsonNode
  readonly entries: readonly JsonEntry[]
  /** The place of its first entry among all those of its node. */
  readonly offset: number
}

export function rootRow(node: JsonNode): JsonRow {
  return valueRow('0', '', '', node)
}

function valueRow(id: string, label: string | number, path: string, node: JsonNode): JsonRow {
  const entries = containerOf(node)?.entries ?? []
  return { id, kind: 'value', label, path, node, entries, offset: 0 }
}

export function isFolder({ kind, node, entries }: JsonRow): boolean {
  if (entries.length > 0) return true
  if (kind === 'text' || node.kind !== 'string') return false
  return node.text.length > INLINE_CHARS || node.text.includes('\n')
}

export const childrenOf = memoize((row: JsonRow): readonly JsonRow[] => {
  const { id, path, entries } = row
  if (entries.length > RANGE) return rangesOf(row)
  if (entries.length > 0)
    return entries.map(({ key, node }, place) =>
      valueRow(`${id}.${place}`, key, pathTo(path, key), node),
    )

  return isFolder(row) ? [{ ...row, id: `${id}.0`, kind: 'text', label: '' }] : []
})

function rangesOf(row: JsonRow): JsonRow[] {
  let size = RANGE
  while (row.entries.length > size * RANGE) size *= RANGE

  return Array.from({ length: Math.ceil(row.entries.length / size) }, (_, place) => {
    const entries = row.entries.slice(place * size, (place + 1) * size)
    const offset = row.offset + place * size
    const label = `${offset} to ${offset + entries.length - 1}`

    return { ...row, id: `${row.id}.${place}`, kind: 'range', label, entries, offset }
  })
}

export function rowAt(root: JsonRow, id: string): JsonRow | undefined {
  const places = id.split('.').slice(1).map(Number)
  return places.reduce<JsonRow | undefined>((row, place) => row && childrenOf(row)[place], root)
}

/** The ids of the rows that must be open for a row to be seen. */
export function foldersAbove(id: string): string[] {
  const places = id.split('.')
  return places.slice(2).map((_, depth) => places.slice(0, depth + 2).join('.'))
}

/** The folders that are open at first: the outermost, as far as they fit. */
export function firstOpen(root: JsonRow): string[] {
  const shown = [...childrenOf(root)]
  const open: string[] = []
  let lines = shown.length

  for (const row of shown) {
    const added = isFolder(row) && row.kind !== 'range' ? linesBelow(row) : Infinity
    if (lines + added > FIRST_LINES.all) continue

    lines += added
    open.push(row.id)
    shown.push(...childrenOf(row))
  }
  return open
}

function linesBelow(row: JsonRow): number {
  if (row.entries.length > 0) return childrenOf(row).length
  return Math.min(FIRST_LINES.text, Math.ceil(row.node.source.length / LINE_CHARS))
}

/** The value that a row shows whole. A folder has none: its rows show it. */
export function shownValue(row: JsonRow): string {
  return isFolder(row) ? '' : plainValue(row.node)
}

/** What a folder holds. A closed object or string shows how it begins. */
export function summaryOf({ kind, node, entries }: JsonRow, isOpen: boolean): string {
  if (kind === 'range') return ''
  if (node.kind === 'string' && entries.length === 0)
    return isOpen ? count(node.text.length, 'character') : oneLine(node.text, INLINE_CHARS)

  const size = count(entries.length, containerOf(node)?.kind === 'array' ? 'item' : 'field')
  if (node.kind === 'string') return `${size}, as JSON in a string`
  return isOpen || node.kind === 'array' ? size : firstValues(node).join(' · ') || size
}

const GLANCED_VALUES = 4

function firstValues(node: JsonNode): string[] {
  if (node.kind === 'string') return [oneLine(node.text, LINE_CHARS)].filter(Boolean)
  if (node.kind === 'literal') return [node.source]

  const entries = node.entries.slice(0, GLANCED_VALUES)
  return entries.flatMap((entry) => firstValues(entry.node)).slice(0, GLANCED_VALUES)
}

export const KEY_SUFFIX = ' key'

/** Every key and value below a row, in order. Each is named by its row's id, a key with `KEY_SUFFIX`. */
export function* textsBelow(parent: JsonRow): Generator<[string, string]> {
  for (const row of childrenOf(parent)) {
    if (row.kind === 'value' && typeof row.label === 'string')
      yield [row.id + KEY_SUFFIX, row.label]

    if (isFolder(row)) yield* textsBelow(row)
    else yield [row.id, shownValue(row)]
  }
}
