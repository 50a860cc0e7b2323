import { useEffect, useState } from 'react'

const SETTLE_MS = 150

/** Whether `value` has stayed the same for a moment, so that work on it will not be wasted. */
export function useSettled(value: unknown): boolean {
  const [settled, setSettled] = useState<unknown>()

  useEffect(() => {
    const timer = setTimeout(() => setSettled(() => value), SETTLE_MS)
    return () => clearTimeout(timer)
  }, [value])

  return settled === value
}
