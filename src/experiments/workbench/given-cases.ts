import { type Case, holdsAssertions, isLongForm, plainName, valuesOf } from '../../formats/case'
import { isTable, readCases, textOfCases } from '../../formats/case-file'
import type { CaseFile } from '../../formats/case-list'
import { type Row, rowsOf, SEPARATORS } from '../../formats/table-rows'
import { type CaseShape, caseSending, isSameName } from './case-fields'

/** What people call the column that holds the message. */
const MESSAGE_NAME = /^(user_)?(message|question|input|prompt|query|text|request|utterance)s?$/
const USUAL_NAME = /^(__\w+|expected\w*|answer|output|assert)$/
const COULD_BE_NAME = /^[\p{L}_#][\p{L}\p{N}_.-]*( [\p{L}\p{N}_.-]+){0,2}$/u

type Origin = 'paste' | 'file'

/** The cases in a pasted text or a file, with or without a header, made to fit an experiment as far as that is clear. */
export function readGivenCases(given: string, shape: CaseShape, origin: Origin): CaseFile {
  const text = textOfCases(given)
  const { cases, notes } = isTable(text) ? readAnyTable(text, shape, origin) : readCases(text)
  const fitted = fitCases(cases, shape)

  return { cases: fitted.cases, notes: [...notes, ...fitted.notes] }
}

function readAnyTable(text: string, shape: CaseShape, origin: Origin): CaseFile {
  try {
    if (shape.wanted.length > 0) return readCases(text, shape.wanted)
  } catch {
    // Other names may stand in its header, or it may have none.
  }
  return hasHeader(text, shape, origin) ? readCases(text) : readHeaderless(text, shape, origin)
}

function hasHeader(text: string, { wanted }: CaseShape, origin: Origin): boolean {
  const firstRow = (separator: string): string[] => rowsOf(text, separator)[0]?.cells ?? []
  const isKnown = (cell: string): boolean =>
    [MESSAGE_NAME, USUAL_NAME].some((name) => name.test(plainName(cell))) ||
    wanted.some((name) => isSameName(name, cell))
  if (SEPARATORS.flatMap(firstRow).some(isKnown)) return true

  // Short values look like names, so a paste that has just the wanted columns is taken for values.
  const [separators, widest] = origin === 'file' ? [SEPARATORS, 1] : [['\t'], wanted.length || 1]
  return separators
    .map(firstRow)
    .some((cells) => cells.length > widest && cells.every((cell) => COULD_BE_NAME.test(cell)))
}

function readHeaderless(text: string, shape: CaseShape, origin: Origin): CaseFile {
  const { wanted } = shape
  const rows = rowsIn(text, wanted.length, origin)
  const width = rows.reduce((most, { cells }) => Math.max(most, cells.length), 1)

  if (width === 1 && !shape.message && wanted.length !== 1)
    return { cases: rows.map((row) => caseSending(cellsOf(row)[0] ?? '', shape)), notes: [] }

  const names = Array.from({ length: width }, (_, place) => wanted[place] ?? `column_${place + 1}`)
  const toCase = (row: Row): Case =>
    Object.fromEntries(names.map((name, place) => [name, cellsOf(row)[place] ?? '']))
  const note = `There is no header, so the columns are taken as ${names.join(', ')}.`

  return { cases: rows.map(toCase), notes: width > 1 ? [note] : [] }
}

/** A comma in a list of messages is text. It separates only where each row then has the wanted columns. */
function rowsIn(text: string, wanted: number, origin: Origin): Row[] {
  const mayBeCsv = origin === 'file' && wanted > 1 && !text.includes('\t')
  const readings = mayBeCsv ? SEPARATORS.map((separator) => rowsOf(text, separator)) : []

  return readings.find((rows) => rows.every(({ width }) => width === wanted)) ?? rowsOf(text, '\t')
}

/** A line of text may begin with a quotation. */
function cellsOf({ cells, text, hasOpenQuote }: Row): string[] {
  return hasOpenQuote ? [text.trim()] : cells
}

/** Names the column that plainly holds the message as the prompt does, and says what is still missing. */
export function fitCases(cases: readonly Case[], { wanted, message }: CaseShape): CaseFile {
  const prompted = cases.filter((one) => !(isLongForm(one) && (one.turns || one.user)))
  const columns = [...new Set(prompted.flatMap(columnsOf))]
  const unused = columns.filter((column) => !wanted.some((name) => isSameName(name, column)))
  const missing = wanted.filter((name) => !columns.some((column) => isSameName(name, column)))
  if (columns.length === 0 || missing.length === 0) return { cases: [...cases], notes: [] }

  const only = unused.length === 1 ? unused[0] : undefined
  const source = unused.find((column) => MESSAGE_NAME.test(plainName(column))) ?? only
  if (!message || !missing.includes(message) || !source)
    return { cases: [...cases], notes: [describeMissing(missing, unused)] }

  const [lacking, spare] = [without(missing, message), without(unused, source)]
  return {
    cases: cases.map((one) => renamed(one, source, message)),
    notes: [
      `The column “${source}” fills {{${message}}}.`,
      ...(lacking.length > 0 ? [describeMissing(lacking, spare)] : []),
    ],
  }
}

function without(names: readonly string[], gone: string): string[] {
  return names.filter((name) => name !== gone)
}

function columnsOf(written: Case): string[] {
  return Object.entries(valuesOf(written))
    .filter(([name, value]) => !name.startsWith('__') && !holdsAssertions(name, value))
    .map(([name]) => name)
}

function renamed(written: Case, from: string, to: string): Case {
  const values = Object.fromEntries(
    Object.entries(valuesOf(written)).map(([name, value]) => [name === from ? to : name, value]),
  )
  return isLongForm(written) ? { ...written, vars: values } : values
}

function describeMissing(missing: readonly string[], unused: readonly string[]): string {
  const listed = (names: readonly string[]): string => names.map((name) => `{{${name}}}`).join(', ')
  const other = unused.length > 0 ? `, or use ${listed(unused)} under More → Message` : ''

  return `No column fills ${listed(missing)}. Type it into each case${other}.`
}
