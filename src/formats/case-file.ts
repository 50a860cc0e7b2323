import Papa from 'papaparse'
import { sameJson, stringifyJson, tryJson } from '../lib/json'
import { type Case, plainName, textsOf } from './case'
import { type CaseFile, casesInJson, isMultiplied } from './case-list'
import { readTable } from './case-table'
import { FileError } from './file-error'
import { readYaml } from './yaml'

const FENCED = /^\s*```\w*\n(.*)```\s*$/s
const JSON_START = /^\s*(\{|\[\s*[{[\]])/
/** After any comments, a list whose first item has fields. */
const YAML_LIST = /^(?: *(?:#.*|---)?\n)* *-\s+(?:[\w-]+:\s|\{)/
const YAML_KEY = /^(?:tests|cases): *(?:$|[[#]|file:)/m

/** Reads CSV, TSV, JSON, JSONL or YAML, told apart by content. `wanted` are the columns that the header must have. */
export function readCases(file: string, wanted: readonly string[] = []): CaseFile {
  const read = casesIn(textOfCases(file), wanted)
  if (read.cases.length === 0) throw new FileError('It has no cases.')
  return read
}

/** A file's text without its byte order mark and code fence. Throws if it is no text, or empty. */
export function textOfCases(file: string): string {
  const text = file
    .replace(/^\uFEFF/, '')
    .replace(/\r\n?/g, '\n')
    .replace(FENCED, '\n$1')
  if (/[\0\uFFFD]/.test(text)) throw new FileError('It is not UTF-8 text. Save it as "CSV UTF-8".')
  if (text.trim() === '') throw new FileError('It is empty.')

  return text
}

export function isTable(text: string): boolean {
  return ![JSON_START, YAML_LIST, YAML_KEY].some((start) => start.test(text))
}

/** A table if that reads back as the same cases, and otherwise JSON with a case on each line. */
export function writeCases(cases: readonly Case[]): string {
  const columns = [...new Set(cases.flatMap(Object.keys))]
  if (columns.length === 0) return ''

  const isFlat = cases.flatMap(Object.values).every((value) => !(value instanceof Object))
  const blanks = Object.fromEntries(columns.map((column) => [column, '']))
  const rows = cases.map((written) => ({ ...blanks, ...textsOf(written) }))
  const table = Papa.unparse(rows, { columns, newline: '\n', quotes: (cell) => /\t/.test(cell) })

  if (isFlat && readsAs(table, rows)) return table

  // Under "cases", a list of texts stays one value.
  const lines = cases.map((written) => stringifyJson(written))
  return cases.some(isMultiplied) ? `{"cases":[\n${lines.join(',\n')}\n]}` : lines.join('\n')
}

function readsAs(table: string, rows: readonly Case[]): boolean {
  try {
    return sameJson(readCases(table, Object.keys(rows[0] ?? {})).cases, rows)
  } catch {
    return false
  }
}

function casesIn(text: string, wanted: readonly string[]): CaseFile {
  if (isTable(text)) return readTable(text, wanted.map(plainName))
  return casesInJson(JSON_START.test(text) ? (tryJson(text) ?? readLines(text)) : readYaml(text))
}

function readLines(text: string): unknown[] {
  return text.split('\n').flatMap((line, index) => {
    const value = tryJson(line)
    if (value === undefined && line.trim() !== '')
      throw new FileError(`It is not valid JSON, whole or at line ${index + 1}.`)
    return value === undefined ? [] : [value]
  })
}
