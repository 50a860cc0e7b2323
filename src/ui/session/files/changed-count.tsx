import { type ReactNode, useMemo } from 'react'
import { filesChanged } from '../../../trace/file-edits'
import { withSubAgents } from '../../../trace/session-at'
import { useShownSession } from '../../base/stores/shown-session'

/** How many files the session and its sub-agents had changed at the cursor, for the Files tab. */
export function ChangedCount(): ReactNode {
  const session = useShownSession()
  const { size } = useMemo(
    () => new Set(withSubAgents(session).flatMap(({ trace, at }) => filesChanged(trace, at))),
    [session],
  )

  return size > 0 && <span aria-hidden> {size}</span>
}
