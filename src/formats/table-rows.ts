import Papa from 'papaparse'

export const SEPARATORS = [',', '\t', ';', '|']
const MARKDOWN_RULE = /^[:-]*---[:-]*$/

export interface Row {
  readonly number: number
  /** Empty cells at the end of the row are left out. */
  readonly cells: string[]
  /** The number of cells, counting the empty cells at the end. */
  readonly width: number
  /** As it stands in the file. */
  readonly text: string
  readonly hasOpenQuote: boolean
}

/** The text of each row. A line break in quotes ends none, also in a row that has tabs between its cells. */
function textsOfRows(text: string, delimiter: string): string[] {
  const between = `[${delimiter}\\t\\n]`
  const quoted = `(?<=^|${between})"[^"]*(?:""[^"]*)*" *(?=$|${between})`

  return text.match(new RegExp(`(?:${quoted}|[^\\n"${delimiter}\\t]+|[^\\n])*(?:\\n|$)`, 'g')) ?? []
}

function cellsIn(text: string, delimiter: string): { raw: string[]; hasOpenQuote: boolean } {
  const unquoted = { raw: text.split(delimiter), hasOpenQuote: false }
  if (!text.includes('"')) return unquoted

  const { data, errors } = Papa.parse<string[]>(text, { delimiter, newline: '\n' })
  const hasOpenQuote = errors.some(({ type }) => type === 'Quotes')

  // Text with tabs is often written with no quoting at all.
  const isUnquoted = hasOpenQuote && delimiter === '\t' && text.includes('\t')
  return isUnquoted ? unquoted : { raw: data[0] ?? [], hasOpenQuote }
}

function rowOf(text: string, delimiter: string, number: number): Row {
  const { raw, hasOpenQuote } = cellsIn(text, delimiter)
  const cells = raw.map((cell) => cell.trim())

  return {
    number,
    text,
    hasOpenQuote,
    cells: cells.slice(0, cells.findLastIndex(Boolean) + 1),
    width: cells.length,
  }
}

/** The rows that are not blank. */
export function rowsOf(text: string, delimiter: string): Row[] {
  return textsOfRows(text, delimiter)
    .map((row, index) => rowOf(row.replace(/\n$/, ''), delimiter, index + 1))
    .filter(
      ({ cells }) => cells.length > 0 && !(delimiter === '|' && MARKDOWN_RULE.test(cells.join(''))),
    )
}

/**
 * A row as it is meant under its header, or why that is not clear. Rows that are pasted from a
 * spreadsheet have tabs, whatever the rows above them have.
 */
export function fitRow(row: Row, header: Row, delimiter: string): Row | string {
  const { number, text } = row
  const bare = text.replace(/(?<=^|[,;|\t])"[^"]*(?:""[^"]*)*"/g, 'x')
  const isPasted = delimiter !== '\t' && bare.split(delimiter).some((cell) => /\S\t+\S/.test(cell))
  const isPastedShort = delimiter !== '\t' && bare.includes('\t') && !bare.includes(delimiter)

  if (isPasted || isPastedShort) {
    const tabbed = rowOf(text, '\t', number)
    const fits = (one: Row): boolean => one.width === header.width
    const isProse = !new RegExp(`[${delimiter}]\\S`).test(bare)

    if (tabbed.cells.length > header.cells.length && row.width === 1)
      return `Row ${number} has more cells than the header. Add its columns, or put a value that holds a tab in quotes.`
    if (fits(tabbed) && fits(row) && !isProse)
      return `Row ${number} has both "${delimiter}" and a tab between its cells. Give it a line of its own, or put its values in quotes.`
    if (row.width === 1 || fits(tabbed) || (!fits(row) && tabbed.width < header.width))
      return tabbed
  }

  if (row.hasOpenQuote) return `Row ${number} has a quote that is not closed.`
  if (row.cells.length > header.cells.length)
    return `Row ${number} has more cells than the header. Put a value that holds "${delimiter}" in quotes, with no space before them.`

  const other =
    row.width === 1 &&
    header.width > 1 &&
    SEPARATORS.find((separator) => bare.split(separator).length === header.width)
  if (!other) return row

  const usual = delimiter === '\t' ? 'a tab' : `"${delimiter}"`
  return `Row ${number} has "${other}" between its cells, and the header has ${usual}. Use one of them throughout, or put the row in quotes if it is one cell.`
}
