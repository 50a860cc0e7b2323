import { type AssertionForm, formOf } from '../../../experiments/workbench/assertion-form'
import type { Assertion } from '../../../formats/assertion'
import { sameJson } from '../../../lib/json'

export interface Row {
  readonly id: number
  readonly form: AssertionForm
  /** What the experiment holds for it. A row that was typed and cannot be checked has nothing there. */
  readonly saved?: Assertion
}

export function savedIn(rows: readonly Row[]): Assertion[] {
  return rows.flatMap(({ saved }) => saved ?? [])
}

export function nextId(rows: readonly Row[]): number {
  return Math.max(0, ...rows.map(({ id }) => id)) + 1
}

/** The rows for a list that something else may have changed. Each keeps its text as typed, for as long as that stands for its assertion. */
export function rowsFor(assertions: readonly Assertion[], typed: readonly Row[]): Row[] {
  const listed = typed.filter(({ saved }) => saved)

  if (listed.length === assertions.length)
    return typed.map((row) => {
      const saved = assertions[listed.indexOf(row)]
      return !saved || sameJson(saved, row.saved) ? row : { ...row, saved, form: formOf(saved) }
    })

  const rows = assertions.map((saved, place) => ({
    id: nextId(typed) + place,
    form: formOf(saved),
    saved,
  }))
  return [...rows, ...typed.filter(({ saved }) => !saved)]
}

/** Whether a row holds more than a choice of its type. */
export function isTyped({ form: { text, threshold, tools, args } }: Row): boolean {
  const texts = [
    ...tools.flatMap(({ name, min, max }) => [name, min, max]),
    ...args.flatMap(({ name, value }) => [name, value]),
  ]
  return [text, threshold, ...texts].some(Boolean)
}

/** Throws while a row is half filled in. */
export function assertComplete(rows: readonly Row[]): void {
  const place = rows.findIndex((row) => !row.saved && isTyped(row))
  if (place >= 0) throw new Error(`Assertion ${place + 1} is not complete. Finish or remove it.`)
}
