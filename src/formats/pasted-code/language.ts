import type { Parser, SyntaxNode } from '@lezer/common'
import { tryJson } from '../../lib/json'

/** How one language writes data. Code is only ever parsed, and never run. */
export interface Language {
  readonly parser: Parser
  /** The nodes that name a variable where it is given its value. */
  readonly definition: string
  /** The value of a node. It throws through `reader.refuse` for one that is not plain data. */
  valueOf(node: SyntaxNode, reader: Reader): unknown
}

export interface Reader {
  textOf(node: Pick<SyntaxNode, 'from' | 'to'>): string
  valueOf(node: SyntaxNode): unknown
  /** The value that the pasted code gives to the variable which `node` names. */
  variable(node: SyntaxNode): unknown
  refuse(node: SyntaxNode): never
}

const ESCAPE = /\\(x\p{AHex}{2}|u\p{AHex}{4}|U\p{AHex}{8}|u\{\p{AHex}+\}|.)/gsu
const ESCAPED = new Map(Object.entries({ n: '\n', r: '\r', t: '\t', b: '\b', f: '\f', '\n': '' }))
const NOT_A_PART = /^([,:;()[\]{}]|\w*Comment)$/

/** A node's children, without punctuation and comments. */
export function partsOf(node: SyntaxNode): SyntaxNode[] {
  const parts: SyntaxNode[] = []

  for (let child = node.firstChild; child; child = child.nextSibling) {
    if (!NOT_A_PART.test(child.name)) parts.push(child)
  }
  return parts
}

/** Reads what both languages write alike, and refuses anything else. */
export function sharedValueOf(node: SyntaxNode, reader: Reader): unknown {
  const [first, second, third] = partsOf(node)
  const isOperator = (part: SyntaxNode | undefined, sign: string): boolean =>
    part !== undefined && reader.textOf(part) === sign

  if (node.name === 'VariableName') return reader.variable(node)
  if (node.name === 'ParenthesizedExpression' && first) return reader.valueOf(first)
  if (node.name === 'Number') return numberIn(node, reader)
  if (node.name === 'UnaryExpression' && second?.name === 'Number') {
    if (isOperator(first, '-')) return -numberIn(second, reader)
    if (isOperator(first, '+')) return numberIn(second, reader)
  }
  if (node.name === 'BinaryExpression' && first && third && isOperator(second, '+')) {
    const [left, right] = [reader.valueOf(first), reader.valueOf(third)]
    if (typeof left === 'string' && typeof right === 'string') return left + right
  }
  return reader.refuse(node)
}

function numberIn(node: SyntaxNode, reader: Reader): number | bigint {
  const text = reader.textOf(node).replaceAll('_', '')
  const exact = tryJson(text)
  if (typeof exact === 'bigint') return exact

  const value = Number(text)
  return Number.isFinite(value) ? value : reader.refuse(node)
}

/**
 * A string's text, in which `quoted` are further characters that a backslash may stand before. An
 * unknown escape stays, as in Python, since the `\d` of a pattern is never meant as a `d`.
 */
export function unescaped(body: string, quoted = ''): string {
  return body.replace(ESCAPE, (found, code: string) => {
    if (code.length > 1)
      return String.fromCodePoint(Number.parseInt(code.replace(/[xuU{}]/g, ''), 16))
    return `\\/"'${quoted}`.includes(code) ? code : (ESCAPED.get(code) ?? found)
  })
}
