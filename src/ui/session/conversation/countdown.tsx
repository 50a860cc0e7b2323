import { type ReactNode, useEffect, useState } from 'react'

const TICK_MS = 200

export function Countdown({ until }: { readonly until: number }): ReactNode {
  const [now, setNow] = useState(Date.now)

  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), TICK_MS)
    return () => clearInterval(timer)
  }, [])

  return <span role="timer">Retrying in {Math.max(0, Math.ceil((until - now) / 1000))} s</span>
}
