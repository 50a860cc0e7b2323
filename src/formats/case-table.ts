import { type Case, plainName } from './case'
import { FileError } from './file-error'
import { extrasIn, namesIn } from './table-extras'
import { fitRow, type Row, rowsOf, SEPARATORS } from './table-rows'

/** How far down a header is looked for, below a title and notes. */
const HEADER_WITHIN = 20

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
export function readTable(
  text: string,
  wanted: readonly string[],
): { cases: Case[]; notes: string[] } {
  const table = text.replace(/^"?sep=."?\n/i, '\n')
  const readings = SEPARATORS.flatMap((separator) => readWith(separator, table, wanted) ?? [])
  const [best] = readings.sort((a, b) => supportFor(b) - supportFor(a))

  if (!best)
    throw new FileError(
      `No row has the ${wanted.length > 1 ? 'columns' : 'column'} ${wanted.join(', ')}. It starts: ${text.trim().split('\n')[0]?.slice(0, 200)}`,
    )
  if (best.problem) throw new FileError(best.problem)

  const { header, rows } = best
  const columns = [...header.cells.entries()].filter(([, name]) => name !== '')
  const names = columns.map(([, name]) => plainName(name))
  const twice = names.find((name, index) => names.indexOf(name) < index)
  if (twice) throw new FileError(`Two columns are named "${twice}".`)

  const reordered = rows.find((row) => isReordered(row, header))
  if (reordered)
    throw new FileError(`Row ${reordered.number} is a header with its columns in another order.`)

  const extras = extrasIn(rows, header)
  return {
    cases: rows
      .filter((row) => !extras.has(row))
      .map(({ cells }) =>
        Object.fromEntries(columns.map(([index, name]) => [name, cells[index] ?? ''])),
      ),
    notes: Array.from(
      extras,
      ([{ number, cells }, what]) =>
        `Row ${number} (${cells.filter(Boolean).join(', ').slice(0, 40)}) is left out, since it looks like ${what}.`,
    ),
  }
}

function isReordered(row: Row, header: Row): boolean {
  const [own, usual] = [namesIn(row), namesIn(header)]
  return own.join() !== usual.join() && own.sort().join() === usual.sort().join()
}

function readWith(delimiter: string, text: string, wanted: readonly string[]): Reading | undefined {
  const all = rowsOf(text, delimiter)
  const at = headerIn(all.slice(0, HEADER_WITHIN), wanted)
  const header = all[at]
  if (!header) return undefined
  if (header.hasOpenQuote)
    return { header, rows: [], problem: `Row ${header.number} has a quote that is not closed.` }

  const fitted = all.slice(at + 1).map((row) => fitRow(row, header, delimiter))
  return {
    header,
    rows: fitted.filter((row) => typeof row !== 'string'),
    problem: fitted.find((row) => typeof row === 'string'),
  }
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
