import { messageOf } from '../lib/errors'
import { MAX_DEPTH, tryJson } from '../lib/json'
import { FileError } from './file-error'

const LINE = /\S[^\r\n]*/g
const BRACKET = /"[^"\\]*(?:\\.[^"\\]*)*"|[{}[\]]/g

/** The JSON values in a file. */
export interface Records {
  readonly values: readonly unknown[]
  /** The line on which a value starts. */
  lineOf(index: number): number
  /** What was left out, if the file's end was torn off. */
  readonly warning?: string
}

/** Reads one JSON value or many, a line each or spread over lines. `onProgress` gets the share read. */
export function readRecords(file: string, onProgress?: (share: number) => void): Records {
  const text = file.replace(/^\uFEFF/, '')
  const lines = new RegExp(LINE)
  const [values, starts]: [unknown[], number[]] = [[], []]
  const lineAt = (offset: number): number =>
    (text.slice(0, offset).match(/\r\n?|\n/g)?.length ?? 0) + 1
  const lineOf = (index: number): number => lineAt(starts[index] ?? 0)
  let isSpread = false

  for (let found = lines.exec(text); found; found = lines.exec(text)) {
    const { index: start } = found
    let value = tryJson(found[0])
    isSpread ||= value === undefined && values.length === 0

    if (value === undefined && isSpread && /^[{[]/.test(found[0])) {
      lines.lastIndex = endOfValue(text, start)
      value = tryJson(text.slice(start, lines.lastIndex))
    }

    if (value === undefined) {
      const isLast = text.slice(lines.lastIndex).trim() === ''
      if (isLast && values.length > 0)
        return {
          values,
          lineOf,
          warning: tornWarning(lineAt(start)),
        }
      if (values.length === 0 && !/^[{[]/.test(found[0]))
        throw new FileError(
          `The file is not JSON: line ${lineAt(start)} starts with ${JSON.stringify(found[0].slice(0, 30))}.`,
        )
      throw unreadableJson(text.slice(start, lines.lastIndex), lineAt(start))
    }

    values.push(value)
    starts.push(start)
    onProgress?.(start / text.length)
  }

  if (values.length === 0) throw new FileError('The file is empty.')
  return { values, lineOf }
}

function endOfValue(text: string, start: number): number {
  const brackets = new RegExp(BRACKET)
  let depth = 0
  brackets.lastIndex = start

  for (let found = brackets.exec(text); found; found = brackets.exec(text)) {
    if (found[0] === '{' || found[0] === '[') depth++
    else if (found[0].length === 1 && --depth === 0) return brackets.lastIndex
  }
  return text.length
}

export function tornWarning(line: number): string {
  return `Line ${line}, the last, is cut short or damaged, and was left out.`
}

/** Why `tryJson` gave nothing for some text. */
export function unreadableJson(text: string, line: number): FileError {
  try {
    JSON.parse(text)
    return new FileError(`Line ${line} is nested deeper than the limit of ${MAX_DEPTH} levels.`)
  } catch (error) {
    return new FileError(
      /[\r\n]/.test(text)
        ? `Not valid JSON, from line ${line}: ${messageOf(error)}`
        : `Line ${line} is damaged: it is not valid JSON.`,
    )
  }
}
