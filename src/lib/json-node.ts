import { MAX_DEPTH } from './json'
import { memoize } from './memoize'

/**
 * JSON as it was written. A parsed value would round long numbers, put keys that are numbers first,
 * and keep only one of two equal keys.
 */
export type JsonNode =
  | JsonContainer
  | { readonly kind: 'string'; readonly source: string; readonly text: string }
  | { readonly kind: 'literal'; readonly source: string }

export interface JsonContainer {
  readonly kind: 'object' | 'array'
  readonly source: string
  readonly entries: readonly JsonEntry[]
}

export interface JsonEntry {
  /** A field's name, or an item's place. */
  readonly key: string | number
  readonly node: JsonNode
  /** What is written between the value before, or the opening bracket, and this value. */
  readonly lead: string
}

/** Commas, colons and spaces are passed over: the text is known to be valid. */
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|[[\]{}]|[^\s,:[\]{}]+/g

/** The object or list that a text is. Any other text, or one nested too deep, gives nothing. */
export function readContainer(text: string, maxDepth = MAX_DEPTH): JsonContainer | undefined {
  if (!/^\s*[[{]/.test(text)) return undefined

  const tokens = new RegExp(TOKEN)
  const next = (): string => tokens.exec(text)?.[0] ?? ''

  function readNode(token: string, depth: number): JsonNode {
    if (token === '{' || token === '[') return readEntries(token, depth + 1)
    if (token.startsWith('"')) return { kind: 'string', source: token, text: JSON.parse(token) }
    return { kind: 'literal', source: token }
  }

  function readEntries(bracket: string, depth: number): JsonContainer {
    if (depth > maxDepth) throw new RangeError('The JSON is nested too deep.')

    const kind = bracket === '{' ? 'object' : 'array'
    const start = tokens.lastIndex - 1
    const entries: JsonEntry[] = []

    for (;;) {
      const from = tokens.lastIndex
      const first = next()
      if (first === '}' || first === ']')
        return { kind, source: text.slice(start, tokens.lastIndex), entries }

      const key: string | number = kind === 'object' ? JSON.parse(first) : entries.length
      const token = kind === 'object' ? next() : first
      const lead = text.slice(from, tokens.lastIndex - token.length)
      entries.push({ key, lead, node: readNode(token, depth) })
    }
  }

  try {
    JSON.parse(text)
    return readEntries(next(), 1)
  } catch {
    return undefined
  }
}

/** Strings can hold JSON in turn, and together they must not be too deep to walk. */
const MAX_INNER_DEPTH = 100

const readInner = memoize((node: JsonNode & { kind: 'string' }) =>
  readContainer(node.text, MAX_INNER_DEPTH),
)

/** The node itself, or the JSON that a string holds, as the arguments of a call do. */
export function containerOf(node: JsonNode): JsonContainer | undefined {
  if (node.kind === 'literal') return undefined
  return node.kind === 'string' ? readInner(node) : node
}

/** A value for reading. A string has quotes only where it could be taken for something else. */
export function plainValue(node: JsonNode): string {
  if (node.kind !== 'string') return node.source

  const isUnclear = /^(|true|false|null|-?\d[\d.eE+-]*|\{\}|\[\]|".*"| .*|.* )$/.test(node.text)
  return isUnclear ? `"${node.text}"` : node.text
}

/** A path as JavaScript would write it, such as `tools[2].name`. */
export function pathTo(parent: string, key: string | number): string {
  if (typeof key === 'number' || !/^[A-Za-z_$][\w$]*$/.test(key))
    return `${parent}[${JSON.stringify(key)}]`

  return parent ? `${parent}.${key}` : key
}

const NAMING_KEYS = ['name', 'function', 'role', 'type', 'id']

/** What tells an item from its neighbours, such as a tool's name or a message's role. */
export function nameOf(node: JsonNode): string {
  if (node.kind !== 'object') return ''

  const names = NAMING_KEYS.map((wanted) => {
    const field = node.entries.find(({ key }) => key === wanted)?.node
    return field?.kind === 'string' ? field.text : field && nameOf(field)
  })
  return names.find(Boolean) ?? ''
}
