import { groupBy } from '../../../lib/group-by'
import { count } from '../../../lib/numbers'
import type { Failure } from '../../../log/request'
import { describeEvent } from '../../describe'
import { lastOf, type MarkSpan, type RequestSpan } from '../../span'
import type { Trace } from '../../trace'
import type { CallOutcome } from '../calls'
import { type Evidence, type Finding, nameCall, placeOf, quote, SEVERITY } from './finding'
import type { Repeat } from './repeats'

/** A failure that is told as a repeat is not told again. */
export function findErrors(repeats: readonly Repeat[], { trace, calls }: Evidence): Finding[] {
  const told = new Set(repeats.flat())
  const failed = calls.filter((call) => call.isError && !call.isCalledOff && !told.has(call))

  return [...failedTurns(trace), ...failedRequests(trace), ...failedCalls(failed, calls.length)]
}

function failedCalls(failed: readonly CallOutcome[], calls: number): Finding[] {
  return [...groupBy(failed, ({ name }) => name).values()].flatMap((group) => {
    const [first] = group
    if (!first) return []

    const others = count(group.length - 1, `more ${first.name} call`)
    return {
      kind: 'error',
      isFailure: true,
      subject: nameCall(first),
      text: `failed: ${quote(first.result ?? '')}.${group.length > 1 ? ` ${others} failed too.` : ''}`,
      places: group.map(({ span }) => placeOf(span)),
      lead: placeOf(first.span),
      weight: SEVERITY.failedCall + group.length / calls,
    }
  })
}

/** An error that ends its turn is told by that end. */
function failedRequests({ spans }: Trace): Finding[] {
  const failures = spans.flatMap((span, place) => {
    const failure = span.kind === 'request' && failureOf(span)
    const isLast = spans[place + 1]?.start.type === 'turn/end'
    return failure && failure.kind !== 'cancelled' && !isLast ? { span, failure } : []
  })
  const requests = spans.filter(({ kind }) => kind === 'request').length

  return [...groupBy(failures, ({ failure }) => failure.kind).values()].flatMap((group) => {
    const [first] = group
    if (!first) return []

    return {
      kind: 'error',
      isFailure: true,
      text: `${count(group.length, 'model request')} failed: ${quote(first.failure.message)}.`,
      places: group.map(({ span }) => placeOf(span)),
      lead: placeOf(first.span),
      weight: SEVERITY.failedCall + group.length / requests,
    }
  })
}

function failureOf(span: RequestSpan): Failure | undefined {
  const end = lastOf(span, 'request/error', Infinity) ?? lastOf(span, 'request/reply', Infinity)
  return end?.data.error
}

/** Errors, limits, stalls and hooks that threw, and replies that were cut off. */
function failedTurns(trace: Trace): Finding[] {
  const marks = trace.spans.filter((span) => span.kind === 'mark').filter(marksFailure)
  const lastTurn = trace.lastBefore(Infinity, 'turn')

  return [...groupBy(marks, ({ mark }) => mark.title).values()].flatMap((group) => {
    const places = group.map(({ seq }) => ({ seq, step: trace.stepBefore(seq) }))
    const [last, lead] = [group.at(-1), places.at(-1)]
    if (!last || !lead) return []

    const isEnd = last.start.type === 'turn/end'
    const isFinal = last.start === lastTurn?.end
    const what = isEnd ? `${isFinal ? 'The run' : 'A turn'} ended early` : last.mark.title
    const earlier = group.length > 1 ? ` That happened ${group.length} times.` : ''

    return {
      kind: 'error',
      isFailure: true,
      text: `${what}: ${quote(describeEvent(last.start))}.${earlier}`,
      places,
      lead,
      weight: isFinal ? SEVERITY.failedRun : SEVERITY.failedTurn,
    }
  })
}

function marksFailure({ mark, start }: MarkSpan): boolean {
  const isCutOff = start.type === 'turn/end' && start.data.reason.kind === 'max-tokens'
  return mark.tone === 'error' || isCutOff
}
