import { type RefObject, useEffect } from 'react'
import { create } from 'zustand'

interface Wanted {
  readonly row: number
  /** A field's place in its cell, or the cell's menu. */
  readonly part: number | 'menu'
}

const useFocus = create<{ wanted?: Wanted }>(() => ({}))

/** Puts the cursor in a case, once the grid has drawn its row. */
export function focusCase(row: number, part: Wanted['part'] = 0): void {
  useFocus.setState({ wanted: { row, part } })
}

/** The row that the grid must draw, wherever it is scrolled to. */
export function useWantedRow(): number | undefined {
  return useFocus(({ wanted }) => wanted?.row)
}

function fieldsIn(cell: Element | null): HTMLTextAreaElement[] {
  return [...(cell?.querySelectorAll('textarea') ?? [])]
}

export function useTakesFocus(cell: RefObject<HTMLElement | null>, row: number): void {
  const wanted = useFocus((store) => (store.wanted?.row === row ? store.wanted : undefined))

  useEffect(() => {
    if (!wanted) return

    const field = wanted.part === 'menu' ? undefined : fieldsIn(cell.current)[wanted.part]
    const target = field ?? cell.current?.querySelector<HTMLElement>('[aria-haspopup=menu]')

    target?.focus()
    field?.setSelectionRange(field.value.length, field.value.length)
    useFocus.setState({ wanted: undefined })
  }, [cell, wanted])
}

/** For a menu's `onClosed`: an item that has put the cursor somewhere keeps it there. */
export function keepMovedFocus(event: Event): void {
  if (document.activeElement?.closest('.case-cell, [role=dialog]')) event.preventDefault()
}
