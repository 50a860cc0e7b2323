import { type ReactNode, useMemo } from 'react'
import { laterChanges } from '../../../rerun/fork'
import { useSession } from '../../base/stores/session'

/** Settings that change nothing in a run. */
const LABELS = ['name', 'description', 'example', 'history']

/** The names of the settings that have changed since the log was `length` long. */
export function useLaterChanges(length: number): string[] {
  const log = useSession(({ view }) => view.trace.log)
  const config = useSession(({ view }) => view.trace.head.config)

  return useMemo(() => {
    const changed = laterChanges(log, length)
    return Object.keys(config).filter((key) => key in changed && !LABELS.includes(key))
  }, [log, length, config])
}

export function LaterChanges({ names }: { readonly names: readonly string[] }): ReactNode {
  if (names.length === 0) return null
  return (
    <small className="muted">
      Running again from here uses your later changes to the agent: {names.join(', ')}.
    </small>
  )
}
