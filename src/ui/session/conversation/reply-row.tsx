import type { ReactNode } from 'react'
import { oneLine } from '../../../lib/shorten'
import { assemble } from '../../../log/chunks'
import { type Content, callsOf, isEmpty, textOf } from '../../../log/message'
import { contentAt, isOver, lastOf, type RequestSpan, replyIn } from '../../../trace/span'
import { lazyPart } from '../../base/controls/lazy-part'
import { LongText } from '../../base/controls/long-text'
import { useSession } from '../../base/stores/session'
import { inspect } from '../../base/stores/shown-session'
import { ConnectOffer } from './connect-offer'
import { RowActions, type RowProps, Tags } from './row-parts'

const Markdown = lazyPart(async () => (await import('../../base/markdown/markdown')).Markdown, {
  isSoonNeeded: true,
  fallback: ({ text }) => (
    <p className="prose">
      <LongText text={text} />
    </p>
  ),
})

/** Streaming reasoning shows only its end, so that a long one stays cheap to draw. */
const LIVE_REASONING_CHARS = 400

const WORKING = new Map([
  ['decompose', 'Planning…'],
  ['summary', 'Summing up the node…'],
  ['compaction', 'Summarising older messages…'],
  ['simulation', 'Making up a result…'],
])

export function ReplyRow({ span, session }: RowProps<RequestSpan>): ReactNode {
  const { at, trace } = session
  const streaming = !isOver(span, at)
  const end = useSession(() => (streaming ? Math.min(at, trace.log.length) : 0))

  const error = lastOf(span, 'request/error', at)?.data.error
  if (error)
    return (
      <button type="button" className="failed clip" onClick={() => inspect(session.id, span)}>
        {error.message}
      </button>
    )
  if (span.purpose !== 'main')
    return <p className="working">{WORKING.get(span.purpose) ?? 'Asking…'}</p>

  const content = contentAt(span, at)?.content ?? assemble(trace.log.runs(span.seq, end))
  const text = textOf(content)
  const finish = replyIn(span, at)?.data.finish

  return (
    <div className="reply">
      <Reasoning content={content} live={streaming && isEmpty(content)} />
      {text && <Markdown text={text} isStreaming={streaming} />}
      {streaming && <Streaming content={content} />}
      {!streaming && isEmpty(content) && <p className="muted">Empty reply</p>}
      {finish === 'interrupted' && <span className="tag">interrupted</span>}
      <Tags span={span} session={session} />
      {!streaming && <RowActions sessionId={session.id} span={span} text={text} />}
      {!streaming && <ConnectOffer span={span} />}
    </div>
  )
}

function Reasoning({
  content,
  live,
}: {
  readonly content: Content
  readonly live: boolean
}): ReactNode {
  const text = textOf(content, 'reasoning')
  if (!text) return null
  if (live) return <p className="working">{text.slice(-LIVE_REASONING_CHARS)}</p>

  return (
    <details className="folded">
      <summary>Reasoning</summary>
      <p dir="auto">
        <LongText text={text} />
      </p>
    </details>
  )
}

function Streaming({ content }: { readonly content: Content }): ReactNode {
  if (content.length === 0) return <p className="working">Waiting for the model…</p>

  return Array.from(callsOf(content).entries(), ([place, call]) => (
    <div key={place} className="call-card call mono" data-state="streaming">
      <span className="clip">
        <b>{call.name}</b> {oneLine(call.arguments)}
      </span>
    </div>
  ))
}
