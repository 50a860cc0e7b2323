import type { ReactNode } from 'react'
import { heldCalls } from '../../../agent/state'
import { oneLine } from '../../../lib/shorten'
import { textOf } from '../../../log/message'
import { glance } from '../../../trace/call-text'
import { argumentsOf } from '../../../trace/calls'
import { type CallSpan, contentAt } from '../../../trace/span'
import { Images } from '../../base/controls/images'
import { selectSpan } from '../../base/stores/session'
import { HeldCall } from './held-call'
import { type RowProps, Tags } from './row-parts'
import { SubAgentLinks } from './sub-agent-links'

export function CallRow({ span, view }: RowProps<CallSpan>): ReactNode {
  const { name, callId } = span.start.data
  const result = contentAt(span, view.at)
  const state = result ? (result.isError ? 'error' : 'done') : 'pending'
  const held = heldCalls(view.state).find(({ id }) => id === callId)

  return (
    <>
      <button
        type="button"
        className="call mono"
        data-state={state}
        onClick={() => selectSpan(span)}
      >
        <span className="row">
          <span className="clip grow">
            <b>{name}</b> {glance(argumentsOf(span, view.at))}
          </span>
          <Tags span={span} view={view} />
        </span>
        {result && (
          <span className="clip result">
            {result.isError ? 'Error:' : '→'} {oneLine(textOf(result.content))}
          </span>
        )}
        {result && <Images content={result.content} />}
      </button>
      <SubAgentLinks callId={callId} />
      {held && <HeldCall call={held} />}
    </>
  )
}
