import { useSyncExternalStore } from 'react'
import { useUnlessTyping } from '../stores/unsaved'

const narrow = matchMedia('(width < 900px)')

function onResize(listener: () => void): () => void {
  narrow.addEventListener('change', listener)
  return () => narrow.removeEventListener('change', listener)
}

/** Whether the window has room for only one panel at a time. */
export function useIsNarrow(): boolean {
  return useUnlessTyping(useSyncExternalStore(onResize, () => narrow.matches))
}
