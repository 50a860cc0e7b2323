import type { Span } from '../../../trace/span'
import type { SubAgent } from '../../../trace/sub-agent'
import type { Trace } from '../../../trace/trace'
import { showDialog } from '../../base/stores/screen'
import { useSession } from '../../base/stores/session'
import { useSubAgents } from '../../base/stores/sub-agents'
import { NoteDialog } from './note-dialog'

interface Session {
  readonly id: string
  readonly trace: Trace
  readonly subAgents: readonly SubAgent[]
}

/** The note on a span of the shown session or of one of its sub-agents, and a way to open its editor. */
export function useNote(span: Span): [text: string | undefined, edit: () => void] {
  const subAgents = useSubAgents()
  const text = useSession(() => span.note?.data.text)

  const edit = (): void => {
    const { id, view } = useSession.getState()
    const owner = sessionWith(span, { id, trace: view.trace, subAgents })
    if (owner) showDialog(<NoteDialog sessionId={owner.id} trace={owner.trace} span={span} />)
  }
  return [text, edit]
}

function sessionWith(span: Span, session: Session): Session | undefined {
  if (session.trace.spans[span.key] === span) return session
  return session.subAgents.map((subAgent) => sessionWith(span, subAgent)).find(Boolean)
}
