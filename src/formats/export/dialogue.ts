import { stringifyJson } from '../../lib/json'
import { type Content, imagesOf, type Source, type ToolCall, textOf } from '../../log/message'
import type { Header, Model, Usage } from '../../log/request'
import type { Plan } from '../../plugins/plan/state'
import { callsOfReply, type TracedCall } from '../../trace/calls'
import { describeEvent } from '../../trace/describe'
import { contentAt, lastOf, type MessageContent, type Span, type TurnSpan } from '../../trace/span'
import { sumOf, wholeCost } from '../../trace/spend'
import { Trace } from '../../trace/trace'
import type { LogFile, SessionInfo } from '../log-file'
import { setupOf } from './setup'
import { titleOf } from './title'

/** When something began and ended, in epoch milliseconds. */
interface Timed {
  readonly began: number
  readonly time: number
}

interface Editable {
  /** The user changed it, or wrote it in the model's or a tool's place. */
  readonly isEdited: boolean
}

export interface DialogueMessage extends Timed, Editable {
  readonly role: 'user'
  readonly source: Source
  readonly content: Content
}

interface DialogueCall extends ToolCall, Editable {
  readonly result: (Timed & Pick<MessageContent, 'content' | 'isError' | 'simulated'>) | undefined
}

export interface DialogueReply extends Timed, Editable {
  readonly role: 'assistant'
  readonly config: Model
  readonly usage: Usage | undefined
  readonly cost: number | undefined
  readonly isCutOff: boolean
  readonly step: number | undefined
  readonly content: Content
  readonly calls: readonly DialogueCall[]
}

export interface DialogueTurn extends Timed {
  readonly messages: (DialogueMessage | DialogueReply)[]
  readonly plan: Plan | undefined
  /** Why it did not complete. */
  readonly ending: string | undefined
}

/** A session as its user sees it: with edits made, and with nothing that was deleted or replaced. */
export interface Dialogue extends Pick<Header, 'system' | 'tools' | 'config'> {
  readonly info: SessionInfo
  readonly name: string
  readonly turns: readonly DialogueTurn[]
  readonly usage: Usage
}

export function dialogueOf({ info, log }: LogFile, trace = new Trace(log)): Dialogue {
  const turns: DialogueTurn[] = []

  for (const span of trace.spans) {
    if (span.kind === 'turn') turns.push(turnOf(span, trace))
    else turns.at(-1)?.messages.push(...messageIn(span, trace))
  }

  const messages = turns.flatMap((turn) => turn.messages)
  const name = titleOf(
    { info, log },
    messages.filter((message) => message.role === 'user'),
  )

  return { ...setupOf(trace), info, name, turns, usage: trace.head.usage }
}

/** All that the user, the model and the tools say in a dialogue, each text once. */
export function textsOf({ system, tools, config, turns }: Dialogue): string[] {
  const inTurn = ({ messages, plan, ending = '' }: DialogueTurn): string[] => [
    ...messages.flatMap(textsOfMessage),
    ...(plan?.nodes.flatMap(({ id, description }) => [id, description]) ?? []),
    ...Array.from(plan?.runs.values() ?? [], ({ summary }) => summary ?? ''),
    ending,
  ]
  const inTools = tools.flatMap(({ name, description, parameters }) => [
    name,
    description,
    stringifyJson(parameters),
  ])

  return [system, config.id, config.baseUrl ?? '', ...inTools, ...turns.flatMap(inTurn)]
}

function textsOfMessage(message: DialogueMessage | DialogueReply): string[] {
  const calls = message.role === 'assistant' ? message.calls : []

  return [
    textOf(message.content),
    textOf(message.content, 'reasoning'),
    ...calls.flatMap((call) => [call.name, call.arguments, textOf(call.result?.content ?? [])]),
  ]
}

export function withImageNotes(content: Content): string {
  return [textOf(content), ...imagesOf(content).map(({ mediaType }) => `[An image, ${mediaType}]`)]
    .filter(Boolean)
    .join('\n')
}

function turnOf({ start, end, plan }: TurnSpan, { log }: Trace): DialogueTurn {
  const { time } = end ?? log.events.at(-1) ?? start
  const isCutShort = end?.type === 'turn/end' && end.data.reason.kind !== 'completed'
  const ending = isCutShort ? describeEvent(end) : undefined

  return { began: start.time, time, messages: [], plan, ending }
}

/** The message or reply that a span left for the model to see, unless the user has deleted it. */
function messageIn(span: Span, trace: Trace): DialogueTurn['messages'] {
  const { content, deleted } = contentAt(span, Infinity) ?? {}
  const isEdited = trace.isEdited(span)
  const sent = lastOf(span, 'user/message', Infinity)
  const reply = lastOf(span, 'assistant/message', Infinity)
  if (!content || deleted || span.messageId === undefined) return []

  if (sent) {
    const { source } = sent.data.message
    return [{ role: 'user', source, content, isEdited, began: sent.time, time: sent.time }]
  }
  if (span.kind !== 'request' || !reply) return []

  const traced = callsOfReply(span)
  const edited = new Map(traced.map(({ call }) => [call.id, call]))

  return [
    {
      role: 'assistant',
      content: content.map(
        (block) => (block.type === 'tool-call' && edited.get(block.id)) || block,
      ),
      calls: traced.map((call) => callOf(call, trace)),
      usage: reply.data.usage,
      cost: reply.data.usage && wholeCost(sumOf(trace, reply.seq, reply.seq + 1)),
      isCutOff: reply.data.finish === 'length',
      config: span.config,
      step: span.step,
      isEdited,
      began: span.start.time,
      time: reply.time,
    },
  ]
}

function callOf({ call, span }: TracedCall, trace: Trace): DialogueCall {
  const shown = span && contentAt(span, Infinity)
  const result =
    span?.end && shown && !shown.deleted
      ? {
          content: shown.content,
          isError: shown.isError,
          simulated: shown.simulated,
          began: span.start.time,
          time: span.end.time,
        }
      : undefined

  return { ...call, result, isEdited: span !== undefined && trace.isEdited(span) }
}
