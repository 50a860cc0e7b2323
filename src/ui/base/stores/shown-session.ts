import { useMemo } from 'react'
import type { SessionAt } from '../../../trace/session-at'
import type { Span } from '../../../trace/span'
import { attempt } from './notices'
import { selectSpan, useSession, useView } from './session'
import { showEvent } from './sessions'
import { useSubAgents } from './sub-agents'

/** The session on screen at the cursor, with its sub-agents. A new object stands for each change. */
export function useShownSession(): SessionAt {
  const id = useSession((store) => store.id)
  const view = useView()
  const subAgents = useSubAgents()

  return useMemo(() => ({ id, trace: view.trace, at: view.at, subAgents }), [id, view, subAgents])
}

/** Selects a span. One of a sub-agent is shown in that sub-agent's own session. */
export function inspect(sessionId: string, span: Span): void {
  if (sessionId === useSession.getState().id) selectSpan(span)
  else attempt(showEvent(sessionId, span.seq))
}
