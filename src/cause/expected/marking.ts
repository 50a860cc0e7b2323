import { callsMade } from '../../experiments/running/outcome'
import type { KnownTool } from '../../experiments/workbench/assertion-form'
import { turnAround } from '../../experiments/workbench/turn-around'
import { agentIn } from '../../formats/agent-file'
import type { Marked } from '../../formats/experiment-file'
import { type ToolCall, textOf } from '../../log/message'
import { callsOfReply } from '../../trace/calls'
import { contentAt, type Span } from '../../trace/span'
import { answeredRequest } from '../../trace/steps'
import type { Trace } from '../../trace/trace'

/** A reply or a call of a session. */
export type Place = Omit<Marked, 'session'>

export interface StepCall extends ToolCall {
  readonly step: number
}

/** What there is to know of a wrong reply or call, in order to say what should have happened. */
export interface Marking {
  readonly place: Place
  /** The marked call, or those of the marked reply. */
  readonly calls: readonly ToolCall[]
  /** All calls up to the end of the turn, which is what assertions see. */
  readonly made: readonly StepCall[]
  /** The turn's last reply, which is the one that an assertion about text reads. */
  readonly answer: { readonly step: number; readonly text: string }
  /** What the user has written up to there. */
  readonly asked: string
  readonly tools: readonly KnownTool[]
  /** The demo model cannot be a judge. */
  readonly hasJudge: boolean
}

export function markingOf(trace: Trace, place: Place): Marking {
  const { steps, end } = turnAround(trace, place.step)
  const replies = trace.steps
    .slice(0, steps.at(-1)?.step)
    .flatMap((step) => answeredRequest(step) ?? [])
  const marked = replies.find(({ step }) => step === place.step)
  const last = replies.at(-1)
  if (!marked || !last) throw new Error(`Step ${place.step} has no reply.`)

  const calls = callsOfReply(marked).map(({ call }) => call)
  const messages = trace.spans.filter((span) => span.kind === 'message' && span.seq < end)

  return {
    place,
    calls: calls.filter(({ id }) => place.callId === undefined || id === place.callId),
    made: replies.flatMap((reply) =>
      callsMade(reply, 0).map((call) => ({ ...call, step: reply.step ?? 0 })),
    ),
    answer: { step: last.step ?? place.step, text: textIn(last) },
    asked: messages.map(textIn).join('\n'),
    tools: agentIn(trace.past.stateAt(end).config).tools,
    hasJudge: trace.head.config.model.api !== 'demo',
  }
}

function textIn(span: Span): string {
  return textOf(contentAt(span, Infinity)?.content ?? [])
}

/** The calls that were made before one of the marked ones. */
export function callsBefore({ made, place }: Marking, call: ToolCall | undefined): StepCall[] {
  const at = made.findIndex(({ id, step }) => step === place.step && id === call?.id)
  return at < 0 ? made.filter(({ step }) => step < place.step) : made.slice(0, at)
}
