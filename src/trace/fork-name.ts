import { groupBy } from '../lib/group-by'
import { sameJson } from '../lib/json'
import type { Config, LogEvent } from '../log/events'
import { isSameModel, type Model } from '../log/request'
import { describeModel } from '../providers/apis'
import { isOver, type Span } from './span'
import { answeredRequest } from './steps'
import type { Trace } from './trace'

/** Settings that no request depends on. */
const UNSENT = ['name', 'description', 'example', 'history']

const SETTINGS: Record<string, string> = {
  system: 'System prompt',
  sideModel: 'Side model',
  simulate: 'Simulation of results',
}

/**
 * What the user changed in a fork, which begins with `length` events of its parent. Only the first changes count,
 * up to the request that follows them, so that the name stays as the fork goes on. Absent if nothing is changed.
 */
export function nameOfChanges(trace: Trace, length: number): string | undefined {
  const actions = [...trace.userActions].flatMap(([event, action]) =>
    event.seq >= length && action !== 'input' ? event : [],
  )

  for (const group of groupsOf(trace, actions)) {
    const edits = group
      .filter((event) => trace.isEdit(event))
      .map((event) => nameOfEdit(trace, event))
    const [first, ...others] = new Set([...edits, ...namesOfSettings(trace, group)])

    if (first) return others.length > 0 ? `${first}, and ${others.length} more` : first
  }
  return undefined
}

/** Changes with no request between them belong together. */
function groupsOf(trace: Trace, events: readonly LogEvent[]): Iterable<LogEvent[]> {
  return groupBy(events, ({ seq }) => trace.lastBefore(seq + 1, 'request')).values()
}

function nameOfEdit(trace: Trace, event: LogEvent): string {
  // Deleting a reply also takes out its calls' results, whose spans come after its own.
  const span = trace.spans.find(({ kind, events }) => kind !== 'mark' && events.includes(event))
  return `${whatWasEdited(event, span)} at step ${span?.step ?? nextStep(trace, span?.seq ?? event.seq)}`
}

function whatWasEdited({ type, data }: LogEvent, span: Span | undefined): string {
  const tool = span?.kind === 'call' ? span.start.data.name : 'a call'

  switch (type) {
    case 'tool/edit':
      return `Arguments of ${tool} edited`
    case 'tool/decision':
      return data.decision.kind === 'deny' ? `Call of ${tool} skipped` : `Result of ${tool} written`
    case 'assistant/message':
    case 'request/reply':
      return 'Reply written'
    case 'plan/revise':
      return 'Plan edited'
    case 'file/write':
      return `File ${data.path} edited`
    default: {
      const verb = type === 'surface/replace' && data.messages.length === 0 ? 'deleted' : 'edited'
      if (span?.kind === 'call') return `Result of ${tool} ${verb}`
      return `${span?.kind === 'request' ? 'Reply' : 'Message'} ${verb}`
    }
  }
}

/** The agent is compared before and after, so that a change that was undone is not named. */
function namesOfSettings(trace: Trace, group: readonly LogEvent[]): string[] {
  const seqs = group.filter((event) => !trace.isEdit(event)).map(({ seq }) => seq)
  const [first] = seqs
  if (first === undefined) return []

  const before = trace.past.stateAt(first).config
  const after = trace.past.stateAt(Math.max(...seqs) + 1).config
  const keys = Object.keys(after).filter((key) => key !== 'model' && !UNSENT.includes(key))

  return [
    ...nameOfModel(before, after, nextStep(trace, first)),
    ...keys
      .filter((key) => !sameJson(before[key], after[key]))
      .map(
        (key) => `${SETTINGS[key] ?? key.replace(/^./, (letter) => letter.toUpperCase())} changed`,
      ),
  ]
}

function nameOfModel({ model: before }: Config, { model: after }: Config, step: number): string[] {
  const unpriced = (model: Model): Model => ({ ...model, price: undefined })

  if (!isSameModel(before, after)) return [`Model: ${describeModel(after)} at step ${step}`]
  return sameJson(unpriced(before), unpriced(after)) ? [] : ['Model settings changed']
}

/** The first step whose reply had not come before `seq`. */
function nextStep(trace: Trace, seq: number): number {
  const last = trace.lastBefore(seq, 'step')
  if (!last) return 1
  return answeredRequest(last, seq) || isOver(last, seq) ? last.step + 1 : last.step
}
