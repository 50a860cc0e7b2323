import type { SyntaxNode } from '@lezer/common'
import { parser } from '@lezer/javascript'
import { isRecord } from '../../lib/json'
import { type Language, partsOf, type Reader, sharedValueOf, unescaped } from './language'

/** Gemini's SDKs write a schema's types as `Type.OBJECT` or `SchemaType.OBJECT`. */
const GEMINI_TYPE = /^\w*Type\.([A-Z]+)$/

/** Also TypeScript and JSON. */
export const javascript: Language = {
  parser: parser.configure({ dialect: 'ts' }),
  definition: 'VariableDefinition',

  valueOf(node, reader) {
    const [first, second] = partsOf(node)

    switch (node.name) {
      case 'ObjectExpression':
        return Object.fromEntries(partsOf(node).flatMap((property) => entriesOf(property, reader)))
      case 'ArrayExpression':
        return itemsOf(node, reader)
      case 'String':
        return unescaped(reader.textOf(node).slice(1, -1))
      case 'TemplateString':
        return node.getChild('Interpolation')
          ? reader.refuse(node)
          : unescaped(reader.textOf(node).slice(1, -1), '`$')
      case 'BooleanLiteral':
        return reader.textOf(node) === 'true'
      case 'null':
        return null
      case 'MemberExpression':
        return GEMINI_TYPE.exec(reader.textOf(node))?.[1] ?? reader.refuse(node)
      default:
        return first && (second?.name === 'as' || second?.name === 'satisfies')
          ? reader.valueOf(first)
          : sharedValueOf(node, reader)
    }
  },
}

function entriesOf(property: SyntaxNode, reader: Reader): [string, unknown][] {
  const [key, value] = partsOf(property)
  if (!key || property.getChild('[')) return reader.refuse(property)

  if (key.name === 'Spread' && value) {
    const spread = reader.valueOf(value)
    return isRecord(spread) ? Object.entries(spread) : reader.refuse(property)
  }

  const name = key.name === 'PropertyDefinition' ? reader.textOf(key) : String(reader.valueOf(key))
  if (!value) return [[name, reader.variable(key)]]
  // A tool's own code, such as its `execute`, is no part of its definition.
  if (['ParamList', 'ArrowFunction', 'FunctionExpression'].includes(value.name)) return []
  return reader.textOf(value) === 'undefined' ? [] : [[name, reader.valueOf(value)]]
}

function itemsOf(array: SyntaxNode, reader: Reader): unknown[] {
  return partsOf(array).flatMap((item) => {
    if (item.name === 'Spread') return []

    const value = reader.valueOf(item)
    return item.prevSibling?.name === 'Spread' ? value : [value]
  })
}
