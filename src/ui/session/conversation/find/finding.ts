import { type RefObject, useEffect } from 'react'
import { create } from 'zustand'
import type { Span } from '../../../../trace/span'
import { useScreen } from '../../../base/stores/screen'
import { useSession } from '../../../base/stores/session'

interface Finding {
  /** Counts the requests to find, each of which gives the field the focus. At 0, Find is closed. */
  readonly requests: number
  /** The row of the current match. */
  readonly row?: Span
}

export const useFinding = create<Finding>(() => ({ requests: 0 }))

export function openFind(): void {
  useFinding.setState(({ requests }) => ({ requests: requests + 1 }))
}

export function closeFind(): void {
  useFinding.setState({ requests: 0, row: undefined })
}

useSession.subscribe(({ id }, before) => id !== before.id && closeFind())

/** Ctrl+F opens Find, since the browser's own would miss each row that is not drawn. In a search field it is left to the browser. */
export function useFindShortcut(panel: RefObject<HTMLElement | null>): void {
  useEffect(() => {
    const onKeyDown = (event: KeyboardEvent): void => {
      const { key, ctrlKey, metaKey, shiftKey, altKey, target } = event
      const isShortcut = (ctrlKey || metaKey) && !shiftKey && !altKey && key.toLowerCase() === 'f'
      const isSearching = target instanceof HTMLInputElement && target.type === 'search'
      const isInView = panel.current?.checkVisibility() && !useScreen.getState().dialog
      if (!isShortcut || isSearching || !isInView || event.defaultPrevented) return

      event.preventDefault()
      openFind()
    }

    addEventListener('keydown', onKeyDown)
    return () => removeEventListener('keydown', onKeyDown)
  }, [panel])
}
