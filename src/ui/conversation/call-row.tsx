import type { ReactNode } from 'react'
import { awaitingApproval } from '../../agent/state'
import { tryJson } from '../../log/json'
import { textOf } from '../../log/message'
import { Button } from '../controls/button'
import { oneLine } from '../format'
import { inputAtCursor } from '../stores/debugging'
import { attempt } from '../stores/notices'
import { selectSpan, type View } from '../stores/session'
import { argumentsOf, type CallSpan, saidIn } from '../trace/span'
import { Tags } from './row-parts'

export function CallRow({
  span,
  view,
}: {
  readonly span: CallSpan
  readonly view: View
}): ReactNode {
  const { name, callId } = span.start.data
  const result = saidIn(span, view.at)
  const state = result ? (result.isError ? 'error' : 'done') : 'pending'
  const isAsking = awaitingApproval(view.state).some(({ id }) => id === callId)

  const answer = (approved: boolean) => (): void =>
    attempt(inputAtCursor({ type: 'approval/answer', data: { callId, approved } }))

  return (
    <>
      <button type="button" className="call" data-state={state} onClick={() => selectSpan(span)}>
        <span className="row">
          <span className="clip grow">
            <b>{name}</b> {glance(argumentsOf(span, view.at))}
          </span>
          <Tags span={span} at={view.at} />
        </span>
        {result && (
          <span className="clip result">
            {result.isError ? 'Error:' : '→'} {oneLine(textOf(result.content))}
          </span>
        )}
      </button>
      {isAsking && (
        <div className="row asking">
          <span className="grow">This tool asks before it runs.</span>
          <Button look="primary" onClick={answer(true)}>
            Approve
          </Button>
          <Button onClick={answer(false)}>Deny</Button>
        </div>
      )}
    </>
  )
}

/** The values alone read faster than JSON. */
function glance(text: string): string {
  const input = text.length < 2000 ? tryJson(text) : undefined
  if (!(input instanceof Object)) return oneLine(text)

  const values = Object.values(input).map((value) =>
    typeof value === 'string' ? value : JSON.stringify(value),
  )
  return oneLine(values.join(' · '))
}
