import { heldCalls } from '../agent/state'
import { CUT_SHORT, sourceOf } from '../debugger/imported'
import { debugSlice } from '../debugger/state'
import { head, oneLine } from '../lib/shorten'
import type { EventData } from '../log/events'
import { textOf } from '../log/message'
import { describeModel } from '../providers/apis'
import { formatCalls } from './call-text'
import { isFailedCall } from './failure'
import { contentAt, isTimed } from './span'
import { type LatePrice, sumOf, wholeCost } from './spend'
import { answerSince } from './steps'
import { totalsOf } from './totals'
import type { Trace } from './trace'

const PATH_CHARS = 300

type Ending = EventData['turn/end']['reason']['kind']

/** How the last turn stands. An `open` one is running, unless whatever ran it has gone. */
export type Outcome = Ending | 'limit' | 'cut-short' | 'empty' | 'open' | 'paused' | 'damaged'

/** A session as one row of a table. A figure that is absent is not known, which is not zero. */
export interface Summary {
  /** The user's first message. */
  readonly input: string
  readonly answer: string
  readonly toolPath: string
  readonly outcome: Outcome
  readonly failedCalls: number
  readonly steps: number
  readonly tokens: { readonly input: number; readonly output: number } | undefined
  /** Absent where no model but the demo was asked. `known` is all of it only if `isWhole`. */
  readonly cost: { readonly known: number; readonly isWhole: boolean } | undefined
  readonly ms: number | undefined
  readonly source: string
  readonly model: string
}

export function summaryOf(trace: Trace, latePrice?: LatePrice): Summary {
  const { spans, charges } = trace
  const sum = sumOf(trace, 0, Infinity, latePrice)
  const calls = spans.filter((span) => span.kind === 'call')
  const asked = spans.find((span) => span.kind === 'message' && span.message.source.kind === 'user')
  const source = sourceOf(trace.log)

  const isCounted = sum.uncounted === 0 || sum.uncounted < charges.length
  const isScripted = sum.priced === 0 && charges.every(({ model }) => model.api === 'demo')

  return {
    input: oneLine(textOf((asked && contentAt(asked, Infinity)?.content) ?? []).trimStart()),
    answer: oneLine(withoutMarks(answerSince(trace, 0).trimStart())),
    toolPath: head(formatCalls(calls.map(({ start }) => start.data.name)), PATH_CHARS),
    outcome: outcomeOf(trace),
    failedCalls: calls.filter((call) => isFailedCall(call, Infinity)).length,
    steps: totalsOf(trace, Infinity).steps,
    tokens: isCounted ? { input: sum.inputTokens, output: sum.outputTokens } : undefined,
    cost: isScripted ? undefined : { known: sum.cost, isWhole: wholeCost(sum) !== undefined },
    ms: trace.steps.some(isTimed) ? trace.elapsed : undefined,
    source: source?.attach ? 'Attached' : asLabel(source?.format ?? 'Stepwell'),
    model: describeModel(charges.at(-1)?.model ?? trace.head.config.model),
  }
}

/** Takes out the signs of headings, bold text and code, which mean nothing on one line. */
function withoutMarks(markdown: string): string {
  return markdown.replace(/^#{1,6} /gm, '').replace(/(\*\*|`)(\S.{0,200}?)\1/g, '$2')
}

/** A format is named for use in a sentence, as in "an OTLP trace". */
function asLabel(format: string): string {
  return format.replace(/^an? /, '')
}

function outcomeOf(trace: Trace): Outcome {
  const { head } = trace
  if (debugSlice.of(head).pausedAt || heldCalls(head).length > 0) return 'paused'

  const turn = trace.lastBefore(Infinity, 'turn')
  if (turn?.end?.type !== 'turn/end') return turn ? 'open' : 'empty'

  const { reason } = turn.end.data
  if (reason.message === CUT_SHORT.message) return 'cut-short'

  const { kind, plugin } = reason
  return plugin === 'limits' ? 'limit' : kind
}
