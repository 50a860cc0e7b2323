import './welcome.css'
import { Plug, RotateCw } from 'lucide-react'
import type { ReactNode } from 'react'
import { textOf } from '../../../log/message'
import { DEMO_REFUSAL } from '../../../providers/apis'
import { contentAt, type RequestSpan } from '../../../trace/span'
import { ConnectButton } from '../../base/connections/connect-button'
import { Button } from '../../base/controls/button'
import { isPast } from '../../base/stores/cursor'
import { rerun } from '../../base/stores/debugging'
import { attempt } from '../../base/stores/notices'
import { useView } from '../../base/stores/session'

/** Under the demo model's last reply, if it could not answer: a way to put the same question to a real model. */
export function ConnectOffer({ span }: { readonly span: RequestSpan }): ReactNode {
  const view = useView()
  const { trace, state } = view
  if (span.config.api !== 'demo' || span !== trace.steps.at(-1)?.request || isPast(view))
    return null

  const turn = trace.lastBefore(span.seq, 'turn')
  if (!turn || textOf(contentAt(span, Infinity)?.content ?? []) !== DEMO_REFUSAL) return null

  // Just before its turn, the question still waited in the inbox. So the real model never sees this reply.
  const askAgain = (): Promise<void> => rerun(turn.seq, {}, { type: 'inbox/wake', data: {} })
  const { api, id } = state.config.model

  return (
    <div className="row wrap connect-offer">
      {api === 'demo' ? (
        <ConnectButton icon={Plug} look="primary" onConnected={askAgain} />
      ) : (
        <Button icon={RotateCw} look="primary" onClick={() => attempt(askAgain())}>
          <span className="clip">Ask {id}</span>
        </Button>
      )}
      <small className="muted">It gets your question, in a fork.</small>
    </div>
  )
}
