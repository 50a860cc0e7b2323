import { useState } from 'react'

/** Text that is typed over a saved one. It is dropped once the saved text changes, even if the old one comes back. */
export function useTypedOver(
  saved: string,
): [typed: string | undefined, setTyped: (text: string | undefined) => void] {
  const [typed, setTyped] = useState<{ over: string; text: string }>()
  if (typed && typed.over !== saved) setTyped(undefined)

  return [typed?.text, (text) => setTyped(text === undefined ? text : { over: saved, text })]
}
