import type { SyntaxNode } from '@lezer/common'
import { parser } from '@lezer/python'
import { isRecord } from '../../lib/json'
import { type Language, partsOf, type Reader, sharedValueOf, unescaped } from './language'

const STRING = /^(\w*)("""|'''|"|')(.*)\2$/s
/** JSON's constants, which a dictionary that was edited by hand often still has. */
const JSON_CONSTANTS = new Map(Object.entries({ true: true, false: false, null: null }))

export const python: Language = {
  parser,
  definition: 'VariableName',

  valueOf(node, reader) {
    switch (node.name) {
      case 'DictionaryExpression':
        return dictionaryOf(partsOf(node), reader)
      case 'ArrayExpression':
      case 'TupleExpression':
        return partsOf(node).map(reader.valueOf)
      case 'String':
        return stringOf(node, reader)
      case 'ContinuedString':
        return partsOf(node).map(reader.valueOf).join('')
      case 'Boolean':
        return reader.textOf(node) === 'True'
      case 'None':
        return null
      default:
        return node.name === 'VariableName' && JSON_CONSTANTS.has(reader.textOf(node))
          ? JSON_CONSTANTS.get(reader.textOf(node))
          : sharedValueOf(node, reader)
    }
  },
}

/** The parts come in pairs: a key or `**`, and then a value. */
function dictionaryOf(parts: readonly SyntaxNode[], reader: Reader): Record<string, unknown> {
  const entries = parts.flatMap((key, place): [string, unknown][] => {
    const next = parts[place + 1]
    if (place % 2 === 1 || !next) return []

    const value = reader.valueOf(next)
    if (key.name !== '**') return [[String(reader.valueOf(key)), value]]
    return isRecord(value) ? Object.entries(value) : reader.refuse(next)
  })
  return Object.fromEntries(entries)
}

function stringOf(node: SyntaxNode, reader: Reader): string {
  const [, prefix = '', , body] = STRING.exec(reader.textOf(node)) ?? []
  if (body === undefined) return reader.refuse(node)
  return /r/i.test(prefix) ? body : unescaped(body)
}
