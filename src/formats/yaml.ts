import { isMap, isPair, LineCounter, type Node, parseDocument, type Scalar, visit } from 'yaml'
import { messageOf } from '../lib/errors'
import { stringifyJson } from '../lib/json'
import { FileError } from './file-error'

/** One anchor may serve every case of a large file. Anchors within anchors multiply, and soon pass this. */
const MAX_ALIASES = 50_000

/** A file of JSON or YAML, as JSON. One that opens with a bracket is taken for JSON, and stays as it is. */
export function asJsonText(text: string): string {
  return /^\s*([{[]|$)/.test(text) ? text : stringifyJson(readYaml(text))
}

export function readYaml(text: string): unknown {
  const lineCounter = new LineCounter()
  const parsed = parseDocument(text.replace(/\r\n?/g, '\n'), {
    merge: true,
    intAsBigInt: true,
    lineCounter,
  })

  const [problem] = [...parsed.errors, ...parsed.warnings]
  if (problem) throw new FileError(`Not valid YAML: ${problem.message.split(':\n')[0]}.`)

  visit(parsed, {
    Scalar: (_, scalar, path) => settleNumber(scalar, path),
    Pair(_, { key }) {
      if (!isMap(key)) return

      const { line } = lineCounter.linePos(key.range?.[0] ?? 0)
      throw new FileError(`Line ${line}: a text that starts with {{ needs quotes around it.`)
    },
  })

  try {
    return parsed.toJS({ maxAliasCount: MAX_ALIASES })
  } catch (error) {
    throw new FileError(`Not valid YAML: ${messageOf(error)}.`)
  }
}

/** Where a value is sent or compared as text, `007` and `129.00` stay as they are written. */
function settleNumber(scalar: Scalar, path: readonly (Node | object)[]): void {
  const { value, source } = scalar
  if (typeof value !== 'number' && typeof value !== 'bigint') return

  if (String(value) !== source && isText(path)) scalar.value = source
  else if (Number.isSafeInteger(Number(value))) scalar.value = Number(value)
}

function isText(path: readonly unknown[]): boolean {
  const keys = path.filter(isPair).map(({ key }) => String(key))
  const [outer, own] = [keys.at(-2), keys.at(-1)]
  const isColumn = outer === 'cases' || (keys.length === 1 && !isMap(path[1]))

  return isColumn || outer === 'vars' || own === 'value' || own === 'turns' || own === 'content'
}
