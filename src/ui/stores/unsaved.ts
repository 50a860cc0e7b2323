import { useEffect } from 'react'
import { create } from 'zustand'

/** How many editors hold text that is not in the log. */
export const useUnsaved = create(() => ({ edits: 0 }))

export function useUnsavedEdit(isUnsaved: boolean): void {
  useEffect(() => {
    if (!isUnsaved) return

    const warn = (event: Event): void => event.preventDefault()
    useUnsaved.setState(({ edits }) => ({ edits: edits + 1 }))
    addEventListener('beforeunload', warn)

    return () => {
      useUnsaved.setState(({ edits }) => ({ edits: edits - 1 }))
      removeEventListener('beforeunload', warn)
    }
  }, [isUnsaved])
}

/** Running on would close the editor, and the agent would never see what was typed. */
export function assertSaved(): void {
  if (useUnsaved.getState().edits > 0) throw new Error('Save or cancel your edit before going on.')
}

/** A field saves as it loses the focus, which a key, a tab or Back does not cause by itself. */
export function leaveField(): void {
  const field = document.activeElement
  if (field instanceof HTMLElement && field.closest('.field, .code-editor')) field.blur()
}
