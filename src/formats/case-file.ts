import Papa from 'papaparse'
import * as z from 'zod'
import { firstIssue } from '../lib/errors'
import { recordOf, tryJson } from '../lib/json'
import { asText } from '../tools/output'
import { FileError } from './file-error'

const SEPARATORS = [',', '\t', ';', '|']
const FENCED = /^\s*```\w*\n(.*)```\s*$/s
const MARKDOWN_RULE = /^[:-]*---[:-]*$/
/** How far down a header is looked for, below a title and notes. */
const HEADER_WITHIN = 20

/** The values of one case, by column. */
export type Case = Record<string, string>

export const casesSchema = z.array(
  recordOf(
    z.unknown().transform((value) => asText(value ?? '')),
    'Expected an object of variables',
  ),
)

/** Spreadsheets and people vary a column's letter case and spacing. */
export function plainName(column: string): string {
  return column
    .trim()
    .toLowerCase()
    .replace(/[\s_-]+/g, '_')
}

/** Reads CSV, TSV, JSON or JSONL, told apart by content. `wanted` are the columns that the header must have. */
export function readCases(file: string, wanted: readonly string[] = []): Case[] {
  const text = file
    .replace(/^\uFEFF/, '')
    .replace(/\r\n?/g, '\n')
    .replace(FENCED, '\n$1')
  if (/[\0\uFFFD]/.test(text)) throw new FileError('It is not UTF-8 text. Save it as "CSV UTF-8".')
  if (text.trim() === '') throw new FileError('It is empty.')

  const cases = /^\s*(\{|\[\s*[{\]])/.test(text)
    ? readJson(text)
    : readTable(text, wanted.map(plainName))
  if (cases.length === 0) throw new FileError('It has no cases.')
  return cases
}

export function writeCases(cases: readonly Case[]): string {
  const columns = [...new Set(cases.flatMap(Object.keys))]
  return columns.length > 0 ? Papa.unparse([...cases], { columns, newline: '\n' }) : ''
}

function readJson(text: string): Case[] {
  const whole = tryJson(text)
  const listed = z.object({ cases: z.array(z.unknown()) }).safeParse(whole).data?.cases
  const { data, error } = casesSchema.safeParse(
    listed ?? (whole === undefined ? readLines(text) : [whole].flat()),
  )

  if (error)
    throw new FileError(
      `Case ${firstIssue(error).replace(/^\d+/, (index) => String(Number(index) + 1))}.`,
    )
  return data
}

function readLines(text: string): unknown[] {
  return text.split('\n').flatMap((line, index) => {
    const value = tryJson(line)
    if (value === undefined && line.trim() !== '')
      throw new FileError(`It is not valid JSON, whole or at line ${index + 1}.`)
    return value === undefined ? [] : [value]
  })
}

interface Row {
  readonly number: number
  /** Empty cells at the end of the row are left out. */
  readonly cells: string[]
  /** The number of cells, counting the empty cells at the end. */
  readonly width: number
}

interface Reading {
  readonly header: Row
  readonly rows: Row[]
  readonly problem: string | undefined
}

/** How many rows fit a reading's header. A reading with a single column wins only if no other fits. */
function supportFor({ header, rows, problem }: Reading): number {
  const fitting = rows.filter(({ width }) => width === header.width).length
  return (header.cells.length > 1 ? 1 + fitting : 0) + (problem ? 0 : 0.5)
}

/** Tries each separator, and takes the reading in which most rows fit the header. */
function readTable(text: string, wanted: readonly string[]): Case[] {
  const table = text.replace(/^"?sep=."?\n/i, '\n')
  const readings = SEPARATORS.flatMap((separator) => readWith(separator, table, wanted) ?? [])
  const [best] = readings.sort((a, b) => supportFor(b) - supportFor(a))

  if (!best)
    throw new FileError(
      `No row has the ${wanted.length > 1 ? 'columns' : 'column'} ${wanted.join(', ')}. It starts: ${text.trim().split('\n')[0]?.slice(0, 200)}`,
    )
  if (best.problem) throw new FileError(best.problem)

  const columns = [...best.header.cells.entries()].filter(([, name]) => name !== '')
  const names = columns.map(([, name]) => plainName(name))
  const twice = names.find((name, index) => names.indexOf(name) < index)
  if (twice) throw new FileError(`Two columns are named "${twice}".`)

  return best.rows.map(({ cells }) =>
    Object.fromEntries(columns.map(([index, name]) => [name, cells[index] ?? ''])),
  )
}

function readWith(delimiter: string, text: string, wanted: readonly string[]): Reading | undefined {
  const parse = (quoteChar: string): Papa.ParseResult<string[]> =>
    Papa.parse<string[]>(text, { delimiter, quoteChar, newline: '\n' })
  const quoted = parse('"')
  // Text with tabs is often written with no quoting at all.
  const { data, errors } =
    delimiter === '\t' && text.includes('\t') && quoted.errors.length > 0 ? parse('\0') : quoted
  const all = data
    .map((raw, index) => {
      const cells = raw.map((cell) => cell.trim())
      return {
        number: index + 1,
        width: cells.length,
        cells: cells.slice(0, cells.findLastIndex(Boolean) + 1),
      }
    })
    .filter(
      ({ cells }) => cells.length > 0 && !(delimiter === '|' && MARKDOWN_RULE.test(cells.join(''))),
    )

  const at = headerIn(all.slice(0, HEADER_WITHIN), wanted)
  const header = all[at]
  if (!header) return undefined

  const rows = all.slice(at + 1)
  const wide = rows.find(({ cells }) => cells.length > header.cells.length)
  const quote = errors.find(({ type }) => type === 'Quotes')
  const problem = quote
    ? `Row ${(quote.row ?? 0) + 1} has a quote that is not closed.`
    : wide &&
      `Row ${wide.number} has more cells than the header. Put a value that holds "${delimiter}" in quotes, with no space before them.`

  return { header, rows, problem }
}

/** A title is a row of one cell, so it is the header only if no wider row can be. */
function headerIn(rows: readonly Row[], wanted: readonly string[]): number {
  const isHeader = ({ cells }: Row): boolean =>
    wanted.every((name) => cells.some((cell) => plainName(cell) === name))
  const wide = rows.findIndex((row) => isHeader(row) && row.cells.filter(Boolean).length > 1)

  // With no name to go by, a separator in one value of a single column must not pass for a header.
  const below = rows.slice(wide + 1)
  const isTable =
    wanted.length > 0 || wide === 0 || (below.length > 0 && below.every(({ width }) => width > 1))

  return wide >= 0 && isTable ? wide : rows.findIndex(isHeader)
}
