import { create } from 'zustand'
import type { Row } from './rows'

interface Picked {
  /** They stay picked while another search hides them, so that two sessions can be found one by one. */
  readonly ids: ReadonlySet<string>
  readonly last?: string
}

export const usePicked = create<Picked>(() => ({ ids: new Set() }))

export function clearPicked(): void {
  usePicked.setState({ ids: new Set(), last: undefined })
}

export function setPicked(rows: readonly Row[], isPicked: boolean): void {
  const ids = new Set(usePicked.getState().ids)

  for (const { record } of rows) {
    if (isPicked) ids.add(record.id)
    else ids.delete(record.id)
  }
  usePicked.setState({ ids })
}

/** Picks a row or lets it go. A range takes in all from the row that was clicked before. */
export function pickRow(rows: readonly Row[], row: Row, isRange: boolean): void {
  const { ids, last } = usePicked.getState()
  const to = rows.indexOf(row)
  const before = isRange ? rows.findIndex(({ record }) => record.id === last) : -1
  const from = before < 0 ? to : before

  setPicked(rows.slice(Math.min(from, to), Math.max(from, to) + 1), !ids.has(row.record.id))
  usePicked.setState({ last: row.record.id })
}
