import { useEffect } from 'react'
import { create } from 'zustand'

/** How many editors hold text that is not in the log, and how many dialogs hold any. */
export const useUnsaved = create(() => ({ edits: 0, dialogs: 0 }))

export function useUnsavedEdit(isUnsaved: boolean, place: 'edits' | 'dialogs' = 'edits'): void {
  useEffect(() => {
    if (!isUnsaved) return

    const warn = (event: Event): void => event.preventDefault()
    const add = (change: number): void =>
      useUnsaved.setState((counts) => ({ [place]: counts[place] + change }))
    add(1)
    addEventListener('beforeunload', warn)

    return () => {
      add(-1)
      removeEventListener('beforeunload', warn)
    }
  }, [isUnsaved, place])
}

/** Asks, if leaving would lose typed text. */
export function mayDiscard(): boolean {
  const { edits, dialogs } = useUnsaved.getState()
  return edits + dialogs === 0 || confirm('Discard what you have typed?')
}

/** Running on would close the editor, and the agent would never see what was typed. */
export function assertSaved(): void {
  if (useUnsaved.getState().edits > 0)
    throw new Error('Finish or cancel your edit before going on.')
}

/** A field saves as it loses the focus, which a key, a tab or Back does not cause by itself. */
export function leaveField(): void {
  const field = document.activeElement
  if (field instanceof HTMLElement && field.closest('.field, .code-editor')) field.blur()
}
