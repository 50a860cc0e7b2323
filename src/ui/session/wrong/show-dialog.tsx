import { markingOf } from '../../../cause/expected/marking'
import type { Span } from '../../../trace/span'
import { showDialog } from '../../base/stores/screen'
import { useSession } from '../../base/stores/session'
import { showEvent } from '../../base/stores/sessions'
import { WrongDialog } from './wrong-dialog'

/** A span of a sub-agent is marked in that sub-agent's own session, so that is opened first. */
export async function showWrongDialog(
  sessionId: string,
  span: Span,
  selected: string,
): Promise<void> {
  if (useSession.getState().id !== sessionId) await showEvent(sessionId, span.seq)

  const { id, view } = useSession.getState()
  if (id !== sessionId || span.step === undefined) return

  const place = { step: span.step, ...(span.kind === 'call' && { callId: span.start.data.callId }) }
  showDialog(
    <WrongDialog session={id} marking={markingOf(view.trace, place)} selected={selected} />,
  )
}
