import { plainName } from './case'
import type { Row } from './table-rows'

const NUMBER = /^[-+−(]?\p{Sc}?\s?[-+−]?\d[\d.,'’\s]*(e[-+]?\d+)?\s?[%\p{Sc}]?\)?$/iu
const TOTAL =
  /^((grand |sub-? ?)?totals?|sum|average|mean|summe|gesamt(summe)?|totale|totaal|合計|合计):?$/i
const SUBTOTAL = /^sub-? ?total:?$/i
const BRACKETED = /^(\(.{1,20}\)|\[[^"{}\d]{1,20}\])$/u
const UNIT =
  /^(in )?([-–—%‰#]|\p{Sc}|°\s?[CF]?|[kcmµ]?[mgls]|k?[wh]|kwh|[kmg]b|t|min|secs?|days?|years?|km\/h|m\/s|mph|lbs?|oz|ft|mi|usd|eur|gbp|chf|jpy|pcs|count|tokens|units?|text|number)$/iu

/** Whether all of some rows, and at least one, have a number in a column. */
function isNumeric(rows: readonly Row[], column: number): boolean {
  const filled = rows.flatMap(({ cells }) => cells[column] || [])
  return filled.length > 0 && filled.every((cell) => NUMBER.test(cell))
}

/** A label such as "Total", and after it only numbers. */
function isTotal({ cells }: Row, label: RegExp): boolean {
  const [first = '', ...others] = cells.filter(Boolean)
  return label.test(first) && others.every((cell) => NUMBER.test(cell) || /^[-–—]$/.test(cell))
}

function isUnits({ cells }: Row, below: readonly Row[]): boolean {
  const filled = [...cells.entries()].filter(([, cell]) => cell !== '')

  return (
    filled.every(([, cell]) => BRACKETED.test(cell) || UNIT.test(cell)) &&
    filled.some(([column, cell]) => !NUMBER.test(cell) && isNumeric(below, column))
  )
}

export function namesIn({ cells }: Row): string[] {
  return cells.map(plainName)
}

/** The rows that spreadsheets have beside their data, each with what it is. */
export function extrasIn(rows: readonly Row[], header: Row): Map<Row, string> {
  const extras = new Map<Row, string>()
  const lastCase = rows.findLastIndex((row) => !isTotal(row, TOTAL))
  const names = namesIn(header).join()

  for (const [place, row] of rows.entries()) {
    const isLast = lastCase >= 0 && place > lastCase

    if (isLast || isTotal(row, SUBTOTAL)) extras.set(row, 'a total')
    else if (namesIn(row).join() === names) extras.set(row, 'the header again')
  }

  const [first, ...below] = rows.filter((row) => !extras.has(row))
  const hasUnits = first && isUnits(first, below)
  return hasUnits ? new Map([[first, 'a row of units'], ...extras]) : extras
}
