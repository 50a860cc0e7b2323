import { FlaskConical } from 'lucide-react'
import type { ReactNode } from 'react'
import { debugSlice } from '../../../debugger/state'
import { formatDuration } from '../../../lib/numbers'
import { oneLine } from '../../../lib/shorten'
import { describeEvent } from '../../../trace/describe'
import { descriptionAt, isOver, isTimed, type Span } from '../../../trace/span'
import { titleOf } from '../../../trace/title'
import { MoreMenu } from '../../base/controls/menu'
import { useSettled } from '../../base/controls/use-settled'
import { stopAfter, stopBy } from '../../base/stores/cursor'
import { useView } from '../../base/stores/session'
import { isHeld } from '../../base/stores/status'
import { wordsOf } from '../events/event-words'
import { NoteButton } from '../notes/note-button'
import { SpanNotes } from '../notes/span-notes'
import { UsageFacts } from '../usage/usage-facts'
import { workbenchItems } from '../workbench/items'
import { WrongButton } from '../wrong/mark-wrong'
import { Actions } from './actions'
import { CallActions, CallSummary } from './call-summary'
import { ContentView } from './content-view'
import { ContextMeter } from './context-meter'
import { MarkSummary } from './mark-summary'
import { requestOf } from './rebuilt'
import { AnswerForModel, RequestActions, RequestFacts, RequestSummary } from './request-summary'
import type { Subject } from './subject'

/** In a session this short, a request is rebuilt within a frame. */
const QUICK_SPANS = 1000

export function SummaryTab({ subject }: { readonly subject: Subject }): ReactNode {
  const view = useView()
  const because = debugSlice.of(view.state).pausedAt?.because
  return (
    <div className="scroller stack padded">
      {because && <p className="because">{because}</p>}

      {subject.kind === 'spans' &&
        subject.spans.map((span) => <SpanSummary key={span.key} span={span} />)}

      {subject.kind === 'event' && (
        <>
          <Title
            title={wordsOf(subject.event).lead || 'Event'}
            place={`event ${subject.event.seq} · ${subject.event.type}`}
            step={view.trace.ownerOf(subject.event.seq)?.step}
          />
          <Actions stop={stopBy(view.trace, subject.event.seq)?.seq} />
          <MarkSummary event={subject.event} />
        </>
      )}

      {subject.kind === 'unsent' && (
        <>
          <Title title="Next request" place="not sent yet" />
          <p className="muted">
            Read its body under Request, change the agent or any message, or answer in the model's
            place.
          </p>
          <AnswerForModel />
        </>
      )}

      {isHeld(view) && <Context subject={subject} />}
    </div>
  )
}

function SpanSummary({ span }: { readonly span: Span }): ReactNode {
  const { trace, at } = useView()
  // A call that is still to end at the cursor shows no result, and so no duration.
  const took =
    isTimed(span) &&
    span.ended !== undefined &&
    (span.kind !== 'call' || isOver(span, at)) &&
    span.ended - span.began
  const place = [
    span.kind !== 'step' && span.step && `step ${span.step}`,
    span.kind !== 'node' && span.node && `node ${oneLine(span.node, 40)}`,
    took && span.kind !== 'message' && formatDuration(took),
  ]
  const stop = span.kind === 'request' ? stopBy(trace, span.seq) : stopAfter(trace, span.seq)

  return (
    <>
      <Title title={titleOf(span)} place={place.filter(Boolean).join(' · ')} step={span.step} />
      <Actions stop={stop?.seq}>
        <WrongButton span={span} />
        {span.kind === 'request' && <RequestActions span={span} />}
        <NoteButton span={span} isCompact={span.kind === 'request'} />
        {span.kind === 'call' && <CallActions span={span} />}
      </Actions>
      <SpanNotes span={span} />
      <Details span={span} />
    </>
  )
}

function Details({ span }: { readonly span: Span }): ReactNode {
  const { at } = useView()

  switch (span.kind) {
    case 'call':
      return <CallSummary span={span} />
    case 'request':
      return <RequestSummary span={span} />
    case 'message':
      return <ContentView label="Text" span={span} />
    case 'mark':
      return <MarkSummary event={span.start} meaning={span.mark.meaning} />
    default:
      return (
        <UsageFacts
          span={span}
          facts={{
            Task: span.kind === 'node' && descriptionAt(span, at),
            Outcome: span.kind !== 'step' && (span.end ? describeEvent(span.end) : 'Not over yet'),
            Began: isTimed(span) && new Date(span.start.time).toLocaleString(),
          }}
        />
      )
  }
}

/** Rebuilding a request folds the log, so this is left out while the agent runs or the cursor moves. */
function Context({ subject }: { readonly subject: Subject }): ReactNode {
  const view = useView()
  const span = subject.kind === 'spans' ? subject.spans[0] : undefined
  const hasRequest = subject.kind === 'unsent' || span?.kind === 'request' || span?.kind === 'call'
  const isSettled = useSettled(span ?? view) || view.trace.spans.length < QUICK_SPANS
  const rebuilt = hasRequest && isSettled ? requestOf(subject, view) : undefined
  if (!rebuilt) return null

  return (
    <>
      {span?.kind === 'call' && rebuilt.span && (
        <>
          <h3>The request that asked for it</h3>
          <RequestFacts span={rebuilt.span} withDuration />
        </>
      )}
      <ContextMeter rebuilt={rebuilt} />
    </>
  )
}

interface TitleProps {
  readonly title: string
  readonly place: string
  /** The step that it belongs to, which can be taken to the workbench. */
  readonly step?: number
}

function Title({ title, place, step }: TitleProps): ReactNode {
  return (
    <div className="row inspector-title">
      <p className="grow">
        <b>{title}</b> <span className="muted">{place}</span>
      </p>
      {step !== undefined && (
        <MoreMenu icon={FlaskConical} label="Take to the workbench" items={workbenchItems(step)} />
      )}
    </div>
  )
}
