import { groupBy } from '../../../lib/group-by'
import { count } from '../../../lib/numbers'
import { countBefore } from '../../../log/log'
import { textOf } from '../../../log/message'
import { isSimulated } from '../../../trace/calls'
import { isFailedCall } from '../../../trace/failure'
import { fileChanges } from '../../../trace/file-edits/changes'
import type { SessionAt } from '../../../trace/session-at'
import { type CallSpan, contentAt, type Span } from '../../../trace/span'
import { isReminder } from './reminders'

const MIN_CALLS = 8
const MIN_MESSAGES = 3
/** The calls of this many steps before the cursor stay on show. Any that wait for the user are among them. */
const NEWEST_STEPS = 3
/** A reply up to this long, between two calls, is a remark on the way. */
const REMARK_CHARS = 500
const NAMED_TOOLS = 3

/** Rows that stand behind one. */
export type Fold = readonly Span[]

/** Puts each long stretch of routine calls into a fold. A row that `standsOut` is never in one. */
export function withFolds(
  rows: readonly Span[],
  session: SessionAt,
  standsOut: (span: Span) => boolean,
): (Span | Fold)[] {
  const isRoutine = routineIn(session)
  return runsOf(rows, (span) => isRoutine(span) && !standsOut(span)).flatMap(folded)
}

const isCall = (span: Span): boolean => span.kind === 'call'

/** A remark before the first call or after the last stays out, since it leads up to what follows it. */
function folded(stretch: readonly Span[]): readonly (Span | Fold)[] {
  if (stretch.filter(isCall).length < MIN_CALLS) return withMessagesFolded(stretch)

  const from = stretch.findIndex(isCall)
  let to = stretch.findLastIndex(isCall) + 1
  while (stretch[to]?.kind === 'message') to++

  return [
    ...withMessagesFolded(stretch.slice(0, from)),
    stretch.slice(from, to),
    ...stretch.slice(to),
  ]
}

/** Agents such as Codex put messages of their own around what the user wrote. Reminders have a fold already. */
function withMessagesFolded(stretch: readonly Span[]): (Span | Fold)[] {
  return runsOf(stretch, (span) => span.kind === 'message' && !isReminder(span)).flatMap(
    (run): (Span | Fold)[] => (run.length >= MIN_MESSAGES ? [run] : run),
  )
}

/** Neighbours that pass `test` share a run. Each other span is a run by itself. */
function runsOf(spans: readonly Span[], test: (span: Span) => boolean): Span[][] {
  const runs: Span[][] = []
  let open: Span[] | undefined

  for (const span of spans) {
    const passes = test(span)

    if (passes && open) {
      open.push(span)
    } else {
      runs.push([span])
      open = passes ? runs.at(-1) : undefined
    }
  }
  return runs
}

function routineIn({ trace, at }: SessionAt): (span: Span) => boolean {
  const { byCall: changes } = fileChanges(trace)
  const lastStep = countBefore(trace.steps, at) - NEWEST_STEPS

  return (span) => {
    if (span.note || trace.isEdited(span, at)) return false
    const isOld = (span.step ?? 0) <= lastStep

    switch (span.kind) {
      case 'call':
        return isOld && !changes.has(span)
      case 'request':
        return isOld && span.calls.length > 0 && isRemark(span, at)
      case 'message':
        return span.message.source.kind !== 'user' || isReminder(span)
      default:
        return false
    }
  }
}

function isRemark(span: Span, at: number): boolean {
  return textOf(contentAt(span, at)?.content ?? []).length <= REMARK_CHARS
}

/** What a fold holds, such as `Steps 1 to 54 · 31 read, 12 grep`, and how many of its calls failed or were simulated. */
export function summaryOf(
  fold: Fold,
  at: number,
): { text: string; failed: number; simulated: number } {
  const calls = fold.filter((span) => span.kind === 'call')
  const [first, last] = [calls[0]?.step, calls.at(-1)?.step]
  if (calls.length === 0) return { text: messagesIn(fold), failed: 0, simulated: 0 }

  const steps = first === last ? `Step ${first}` : `Steps ${first} to ${last}`
  const failed = calls.filter((call) => isFailedCall(call, at)).length
  const simulated = calls.filter((call) => isSimulated(call, at)).length
  return { text: `${steps} · ${toolsOf(calls)}`, failed, simulated }
}

function toolsOf(calls: readonly CallSpan[]): string {
  const byUse = [...groupBy(calls, ({ start }) => start.data.name)].sort(
    ([, a], [, b]) => b.length - a.length,
  )
  const named = byUse.slice(0, NAMED_TOOLS).map(([name, { length }]) => `${length} ${name}`)
  const others = byUse.slice(NAMED_TOOLS).flatMap(([, same]) => same).length

  return [...named, ...(others > 0 ? [count(others, 'other')] : [])].join(', ')
}

function messagesIn(fold: Fold): string {
  if (fold.every(isReminder)) return count(fold.length, 'system reminder')

  const senders = fold.flatMap(
    (span) => (span.kind === 'message' && span.message.source.plugin) || [],
  )
  return `${count(fold.length, 'message')} from ${[...new Set(senders)].join(', ')}`
}
