import { isRecord, parseArguments } from '../../../lib/json'
import { formatDuration } from '../../../lib/numbers'
import { type ToolCall, textOf } from '../../../log/message'
import { asText } from '../../../tools/output'
import { argumentsOf, callsOfReply } from '../../../trace/calls'
import { describeEvent, describeSource } from '../../../trace/describe'
import { isFailure } from '../../../trace/failure'
import {
  type CallSpan,
  contentAt,
  descriptionAt,
  lastOf,
  type MessageContent,
  type MessageSpan,
  type RequestSpan,
  type Span,
  type TurnSpan,
} from '../../../trace/span'
import { titleOf } from '../../../trace/title'
import type { Trace } from '../../../trace/trace'
import type { Anchors } from './anchors'
import { editsToShow, isDeleted } from './deleted'
import { fileDiff } from './diffs'
import { type Markup, markup } from './markup'
import { planFigure } from './plan-figure'
import { folded, images, message, reply, result, value } from './values'

export interface Passage {
  readonly body: Markup
  /** If it is a call, under which a sub-agent may be linked. */
  readonly callId?: string
}

/** Every span has a passage, even an empty one, so that any can be linked to. */
export function conversationOf(trace: Trace, anchors: Anchors): Passage[] {
  return trace.spans.map((span) => {
    const isGone = isDeleted(span)
    const body = !isGone && bodyOf(span, trace)
    const isEdited = span.kind !== 'mark' && (isGone || body) && trace.isEdited(span)
    const tag = isEdited && markup`<mark>${isGone ? 'deleted' : 'edited'}</mark>`
    const note = span.note && markup`<p class="note text"><b>Note</b> ${span.note.data.text}</p>`

    return {
      body: markup`<div id="${anchors.of(span)}">${body}${tag}${note}</div>\n`,
      callId: span.kind === 'call' ? span.start.data.callId : undefined,
    }
  })
}

function bodyOf(span: Span, trace: Trace): Markup | false {
  switch (span.kind) {
    case 'turn':
      return turnBody(span, trace)
    case 'node':
      return markup`<p class="node"><b>${titleOf(span)}</b> ${descriptionAt(span, Infinity)}</p>`
    case 'step':
      return markup`<p class="step">${titleOf(span)}</p>`
    case 'message':
      return span.messageId !== undefined && messageBody(span)
    case 'request':
      return requestBody(span)
    case 'call':
      return callBody(span, trace)
    case 'mark':
      return (
        !span.mark.quiet &&
        markup`<div class="${span.mark.tone}">${value(span.mark.title, describeEvent(span.start))}</div>`
      )
  }
}

function turnBody(span: TurnSpan, { head }: Trace): Markup {
  const { plan } = span
  return markup`${head.turns > 1 && markup`<h3>${titleOf(span)}</h3>`}${plan && !plan.simple && planFigure(plan)}`
}

function messageBody(span: MessageSpan): Markup {
  const { source } = span.message
  const content = contentAt(span, Infinity)?.content ?? []

  return source.kind === 'user'
    ? markup`<div class="user">${message(textOf(content))}${images(content)}</div>`
    : folded(describeSource(source), textOf(content))
}

function requestBody(span: RequestSpan): Markup | false {
  const failure = lastOf(span, 'request/error', Infinity)?.data.error
  if (failure) return markup`<div class="error">${value('Request failed', failure.message)}</div>`
  if (span.purpose !== 'main') return false

  const content = contentAt(span, Infinity)?.content ?? []
  const text = textOf(content)
  const unmade = callsOfReply(span).flatMap(({ call, span: made }) =>
    made ? [] : markup`<div class="call">${asked(call)}<small>It was not made.</small></div>`,
  )
  return markup`${folded('Reasoning', textOf(content, 'reasoning'))}${text !== '' && reply(text)}${images(content)}${unmade}`
}

function callBody(span: CallSpan, trace: Trace): Markup {
  const ms = (span.ended ?? span.began) - span.began
  const time = ms > 0 && markup`<small class="time">${formatDuration(ms)}</small>`

  const call = { name: span.start.data.name, arguments: argumentsOf(span, Infinity) }
  const diffs = editsToShow(span, trace).map(fileDiff).filter(Boolean)
  const input = diffs.length > 0 ? markup`${asked(call, folded)}${diffs}` : asked(call)

  return markup`<div class="call">${time}${input}${outcome(contentAt(span, Infinity))}</div>`
}

function outcome(answer: MessageContent | undefined): Markup {
  if (!answer) return markup`<small>It has no result.</small>`

  const hasFailed = isFailure(answer)
  const mark = answer.simulated === true && markup`<mark>simulated</mark>`
  const shown = [result(textOf(answer.content), hasFailed), images(answer.content)]
  return markup`<div class="${hasFailed ? 'error' : 'result'}">${mark}${shown}</div>`
}

/** An argument a line, with texts as they read and not as JSON escapes them. */
function asked(
  { name, arguments: text }: Pick<ToolCall, 'name' | 'arguments'>,
  show = value,
): Markup {
  const input = parseArguments(text)
  const lines = isRecord(input)
    ? Object.entries(input).map(([key, given]) => `${key}: ${asText(given)}`)
    : [text]

  return show(name, lines.join('\n'))
}
