import { create } from 'zustand'
import { isTyped, type Row } from './rows'

const NO_ROWS: readonly Row[] = []

/** By the owner of their list. They outlive it, so that a half-filled row is still there after another tab. */
const useStore = create<{ lists: ReadonlyMap<string, readonly Row[]> }>(() => ({
  lists: new Map(),
}))

export function useTypedRows(owner: string): readonly Row[] {
  return useStore(({ lists }) => lists.get(owner) ?? NO_ROWS)
}

export function changeTypedRows(
  owner: string,
  change: (rows: readonly Row[]) => readonly Row[],
): void {
  useStore.setState(({ lists }) => ({
    lists: new Map(lists).set(owner, change(lists.get(owner) ?? NO_ROWS)),
  }))
  addEventListener('beforeunload', warnOfUnsaved)
}

function warnOfUnsaved(event: Event): void {
  const rows = [...useStore.getState().lists.values()].flat()
  if (rows.some((row) => !row.saved && isTyped(row))) event.preventDefault()
}
