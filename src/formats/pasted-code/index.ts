import type { SyntaxNode, Tree } from '@lezer/common'
import { tryJson } from '../../lib/json'
import { FileError } from '../file-error'
import { javascript } from './javascript'
import { type Language, partsOf, type Reader } from './language'
import { python } from './python'

const FENCED = /^[ \t]*```.*\n([\s\S]*?)\n[ \t]*```[ \t]*$/m
const COLLECTIONS = ['ObjectExpression', 'DictionaryExpression', 'ArrayExpression']
/** Variables that name each other can stand for far more data than the text holds. */
const MAX_VALUES = 200_000

interface Parsed {
  readonly language: Language
  readonly code: string
  readonly tree: Tree
  /** Where its first syntax error is, or `Infinity`. */
  readonly errorAt: number
}

/**
 * The lists and objects in pasted JSON, JavaScript, TypeScript or Python. If the code gives a value
 * to one of `names`, as a variable or an argument, then that value alone.
 */
export function readPastedValues(text: string, names: readonly string[]): unknown[] {
  const lines = text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n')
  const code = FENCED.exec(lines)?.[1] ?? lines
  const json = tryJson(code)

  if (json instanceof Object) return [json]
  if (!/[[{]/.test(code)) throw new FileError('Paste one definition as JSON, or a list of them.')

  const failures: { error: unknown; reached: number }[] = []

  for (const parsed of readingsOf(code)) {
    try {
      return valuesIn(parsed, names)
    } catch (error) {
      failures.push({ error, reached: parsed.errorAt })
    }
  }
  // The language that fits the most of the text is taken to be the one that was meant.
  throw failures.reduce((best, next) => (next.reached > best.reached ? next : best)).error
}

/** The text as a program, and then as the items of a list, without what stands around its outer brackets. */
function* readingsOf(code: string): Generator<Parsed> {
  const start = code.search(/[[{]/)
  const end = Math.max(code.lastIndexOf(']'), code.lastIndexOf('}')) + 1
  const linesBefore = code.slice(0, start).replace(/[^\n]/g, '')
  const items = `[${linesBefore}${code.slice(start, end)}]`
  const withCommas = items.replace(/\}(?=[ \t]*\n\s*\{)/g, '},')

  for (const variant of new Set([code, items, withCommas])) {
    for (const language of [javascript, python]) {
      const tree = language.parser.parse(variant)
      yield { language, code: variant, tree, errorAt: firstErrorIn(tree) }
    }
  }
}

function firstErrorIn(tree: Tree): number {
  const cursor = tree.cursor()

  do {
    if (cursor.type.isError) return cursor.from
  } while (cursor.next())
  return Infinity
}

function valuesIn(parsed: Parsed, names: readonly string[]): unknown[] {
  const { language, code, tree, errorAt } = parsed
  const lineOf = (place: number): number => code.slice(0, place).split('\n').length
  const textOf: Reader['textOf'] = ({ from, to }) => code.slice(from, to)

  if (errorAt < Infinity) {
    throw new FileError(
      `Line ${lineOf(errorAt)} is not valid as JSON, JavaScript, TypeScript or Python.`,
    )
  }

  const assigned: { name: string; value: SyntaxNode }[] = []
  const outermost: SyntaxNode[] = []
  const used = new Set<number>()
  let valuesRead = 0

  tree.iterate({
    enter({ node }) {
      const value = node.name === language.definition && valueGivenTo(node)
      if (value) assigned.push({ name: textOf(node), value })
      if (!COLLECTIONS.includes(node.name)) return true

      outermost.push(node)
      return false
    },
  })

  const reader: Reader = {
    textOf,

    valueOf(node) {
      if (++valuesRead > MAX_VALUES) throw new FileError('This text holds too much to read.')
      return language.valueOf(node, reader)
    },

    variable(node) {
      const name = textOf(node)
      const given = assigned.findLast((other) => other.name === name && other.value.to <= node.from)
      if (!given) return reader.refuse(node)

      used.add(given.value.from)
      return reader.valueOf(given.value)
    },

    refuse(node) {
      throw new FileError(
        `Line ${lineOf(node.from)}: ${textOf(node).slice(0, 60)} is code, which is never run. Write its value in its place.`,
      )
    },
  }

  const named = assigned.findLast(({ name }) => names.includes(name.toLowerCase()))
  if (named) return [reader.valueOf(named.value)]
  if (outermost.length === 0) throw new FileError('There is no list or object in this text.')

  // A value that another one takes in by its name is not a definition of its own.
  const values = outermost.map((node) => ({ from: node.from, value: reader.valueOf(node) }))
  return values.filter(({ from }) => !used.has(from)).map(({ value }) => value)
}

/** What follows the `=` after a name, past any type. */
function valueGivenTo(name: SyntaxNode): SyntaxNode | undefined {
  const siblings = name.parent ? partsOf(name.parent) : []
  const [sign, value] = siblings.filter(
    (other) => other.from >= name.to && !other.name.startsWith('Type'),
  )
  return sign?.name === 'Equals' || sign?.name === 'AssignOp' ? value : undefined
}
