import { useEffect, useState } from 'react'

const EDITORS_AT_ONCE = 3

/** How many of a list's editors may be drawn. They are made a few at a time, so that a long list does not hold up the page. */
export function useReadyEditors(wanted: number): number {
  const [ready, setReady] = useState(EDITORS_AT_ONCE)

  useEffect(() => {
    if (ready >= wanted) return

    const timer = setTimeout(() => setReady(ready + EDITORS_AT_ONCE))
    return () => clearTimeout(timer)
  }, [ready, wanted])

  return ready
}
