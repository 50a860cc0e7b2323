import type { ReactNode } from 'react'
import { openRequest } from '../../../agent/state'
import { debugSlice } from '../../../debugger/state'
import { count } from '../../../lib/numbers'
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
import { useView } from '../../base/stores/session'
import { inspect } from '../../base/stores/shown-session'
import { MarkIcon } from '../marks/mark-icon'
import { CaseHistory } from './case-history'
import { Countdown } from './countdown'
import { isReminder, splitReminders } from './reminders'
import { RetryTurn } from './retry-turn'
import { RowActions, type RowProps, Tags } from './row-parts'

const BUBBLE_CHARS = 1500
/** Such as `<environment_context>`, which would fill the one line that a folded message has. */
const WRAPPING_TAGS = /^<[\w-]+>|<\/?system-reminder>/g

export function MessageRow({ span, session }: RowProps<MessageSpan>): ReactNode {
  const { source } = span.message
  const content = contentAt(span, session.at)?.content ?? []
  const text = textOf(content)
  const isUsers = source.kind === 'user' && !isReminder(span)
  const sender = source.kind === 'user' && !isUsers ? 'System reminder' : describeSource(source)

  return (
    <div className={isUsers ? 'bubble' : 'reply'}>
      {isUsers ? (
        <UsersWords content={content} source={source} />
      ) : (
        <Folded label={sender} text={text} />
      )}
      <Images content={content} />
      <Tags span={span} session={session} />
      <RowActions sessionId={session.id} span={span} text={text} />
    </div>
  )
}

function UsersWords({ content, source }: MessageSpan['message']): ReactNode {
  const { words, reminders } = splitReminders(content)
  const isShort = words.length <= BUBBLE_CHARS

  return (
    <>
      {isShort && (source.via !== 'followup' || source.label) && (
        <small className="muted">{describeSource(source)}</small>
      )}
      {reminders.length > 0 && (
        <Folded label={count(reminders.length, 'system reminder')} text={reminders.join('\n')} />
      )}
      {isShort ? <p dir="auto">{words}</p> : <Folded label={describeSource(source)} text={words} />}
    </>
  )
}

function Folded({ label, text }: { readonly label: string; readonly text: string }): ReactNode {
  return (
    <details className="folded">
      <summary className="clip">
        <b>{label}</b> {oneLine(text).replace(WRAPPING_TAGS, '')}
      </summary>
      <p dir="auto">{text}</p>
    </details>
  )
}

export function NodeRow({ span, session }: RowProps<NodeSpan>): ReactNode {
  const { phase } = span.start.data
  const description = descriptionAt(span, session.at)
  const left = lastOf(span, 'plan/leave', session.at)?.data

  return (
    <button type="button" className="row node-row" onClick={() => inspect(session.id, span)}>
      <StateIcon state={left?.outcome ?? 'running'} />
      <span className="clip">
        <b>{phase}</b> {left ? `${left.verb} ${left.object}` : description}
      </span>
    </button>
  )
}

export function MarkRow({ span, session }: RowProps<MarkSpan>): ReactNode {
  const { start } = span
  const view = useView()
  const isShown = view.trace === session.trace
  const request = openRequest(view.state)
  const wakesAt = start.type === 'request/retry' ? start.time + start.data.delayMs : undefined
  const isRunning = isShown && !isPast(view) && !debugSlice.of(view.state).pausedAt
  const isWaiting = isRunning && request?.phase === 'new' && request.notBefore === wakesAt

  const isLastEnd =
    isShown && start.type === 'turn/end' && start.data.turn === view.trace.head.turns

  return (
    <>
      <button
        type="button"
        className="mark-row"
        data-tone={span.mark.tone}
        onClick={() => inspect(session.id, span)}
      >
        <MarkIcon span={span} />
        {isWaiting ? <Countdown until={request.notBefore} /> : <span>{describeEvent(start)}</span>}
      </button>
      {start.type === 'surface/replace' && start.data.reason === 'history' && (
        <CaseHistory event={start} />
      )}
      {isLastEnd && span.mark.tone === 'error' && <RetryTurn trace={view.trace} />}
    </>
  )
}
