import type { ReactNode } from 'react'
import { openRequest } from '../../../agent/state'
import { debugSlice } from '../../../debugger/state'
import { oneLine } from '../../../lib/shorten'
import { textOf } from '../../../log/message'
import { describeEvent, describeSource } from '../../../trace/describe'
import {
  contentAt,
  descriptionAt,
  lastOf,
  type MarkSpan,
  type MessageSpan,
  type NodeSpan,
} from '../../../trace/span'
import { Images } from '../../base/controls/images'
import { StateIcon } from '../../base/controls/state-icon'
import { isPast } from '../../base/stores/cursor'
import { selectSpan, useSession } from '../../base/stores/session'
import { MarkIcon } from '../marks/mark-icon'
import { CallRow } from './call-row'
import { Countdown } from './countdown'
import { ReplyRow } from './reply-row'
import { RetryTurn } from './retry-turn'
import { RowActions, type RowProps, Tags } from './row-parts'

const BUBBLE_CHARS = 1500

export function Row({ span, view }: RowProps): ReactNode {
  const isSelected = useSession((store) => store.selection?.span === span)
  const inNode = span.node !== undefined && span.kind !== 'node'

  return (
    <div
      className="talk"
      data-in-node={inNode}
      data-selected={isSelected}
      data-deleted={contentAt(span, view.at)?.deleted}
    >
      {span.kind === 'message' && <MessageRow span={span} view={view} />}
      {span.kind === 'request' && <ReplyRow span={span} view={view} />}
      {span.kind === 'call' && <CallRow span={span} view={view} />}
      {span.kind === 'node' && <NodeRow span={span} view={view} />}
      {span.kind === 'mark' && <MarkRow span={span} view={view} />}
    </div>
  )
}

function MessageRow({ span, view }: RowProps<MessageSpan>): ReactNode {
  const { source } = span.message
  const content = contentAt(span, view.at)?.content ?? []
  const text = textOf(content)
  const isBubble = source.kind === 'user' && text.length <= BUBBLE_CHARS

  return (
    <div className={source.kind === 'user' ? 'bubble' : 'reply'}>
      {isBubble && source.via !== 'followup' && (
        <small className="muted">{describeSource(source)}</small>
      )}
      {isBubble ? (
        <p dir="auto">{text}</p>
      ) : (
        <details className="folded">
          <summary className="clip">
            <b>{describeSource(source)}</b> {oneLine(text)}
          </summary>
          <p dir="auto">{text}</p>
        </details>
      )}
      <Images content={content} />
      <Tags span={span} view={view} />
      <RowActions span={span} text={text} />
    </div>
  )
}

function NodeRow({ span, view }: RowProps<NodeSpan>): ReactNode {
  const { phase } = span.start.data
  const description = descriptionAt(span, view.at)
  const left = lastOf(span, 'plan/leave', view.at)?.data

  return (
    <button type="button" className="row node-row" onClick={() => selectSpan(span)}>
      <StateIcon state={left?.outcome ?? 'running'} />
      <span className="clip">
        <b>{phase}</b> {left ? `${left.verb} ${left.object}` : description}
      </span>
    </button>
  )
}

function MarkRow({ span, view }: RowProps<MarkSpan>): ReactNode {
  const { start } = span
  const request = openRequest(view.state)
  const wakesAt = start.type === 'request/retry' ? start.time + start.data.delayMs : undefined
  const isRunning = !isPast(view) && !debugSlice.of(view.state).pausedAt
  const isWaiting = isRunning && request?.phase === 'new' && request.notBefore === wakesAt

  const isLastEnd = start.type === 'turn/end' && start.data.turn === view.trace.head.turns

  return (
    <>
      <button
        type="button"
        className="mark-row"
        data-tone={span.mark.tone}
        onClick={() => selectSpan(span)}
      >
        <MarkIcon span={span} />
        {isWaiting ? <Countdown until={request.notBefore} /> : <span>{describeEvent(start)}</span>}
      </button>
      {isLastEnd && span.mark.tone === 'error' && <RetryTurn trace={view.trace} />}
    </>
  )
}
