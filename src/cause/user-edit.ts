import { settingsOf } from '../experiments/overlay'
import { suppliedBy } from '../experiments/supplied'
import { turnAround } from '../experiments/workbench/turn-around'
import { agentIn } from '../formats/agent-file'
import { sameJson } from '../lib/json'
import type { Config, Draft, LogEvent } from '../log/events'
import type { Model } from '../log/request'
import { draftOf } from '../rerun/tape'
import type { Trace } from '../trace/trace'

/** What the user has changed, in a form that a rerun from any later step can take. It may be nothing. */
export interface AgentEdit {
  readonly kind: 'of the agent'
  /** The settings without the edit, with those that hold on both sides, such as an import's connection. */
  readonly before: Partial<Config>
  readonly after: Partial<Config>
  /** Changes to messages that came before the wrong step. */
  readonly drafts: Draft[]
  /** The first step that it can affect, if it was made at a place in the run. */
  readonly step?: number
}

/** An edit by hand on the way to the wrong step. The log is `length` long just after it. */
interface StopEdit {
  readonly kind: 'at a stop'
  readonly length: number
}

/** The user's latest try at a wrong step: what they changed after it, or else earlier in its turn, or else in this fork. */
export function editToTest(trace: Trace, step: number, forkedAt = Infinity): AgentEdit | StopEdit {
  const asked = trace.steps[step - 1]?.request?.seq ?? trace.log.length
  const later = { ...settingsSince(trace, asked), ...messagesEditedSince(trace, asked) }
  if (Object.keys(later.after).length + later.drafts.length > 0) return later

  const { began } = turnAround(trace, step)
  const byHand = trace.edits.findLast(({ seq }) => seq > began && seq < asked)
  if (byHand) return { kind: 'at a stop', length: byHand.seq + 1 }
  if (forkedAt >= asked) return later

  const inFork = settingsSince(trace, forkedAt)
  const first = settingEvents(trace, forkedAt).find(({ data }) =>
    Object.keys(data.changes).some((key) => key in inFork.after),
  )
  return first ? { ...inFork, step: stepAfter(trace, first.seq) } : later
}

function stepAfter({ steps }: Trace, seq: number): number | undefined {
  return steps.find(({ request }) => request && request.seq > seq)?.step
}

function settingEvents({ userActions }: Trace, from: number): LogEvent<'session/config'>[] {
  return [...userActions.keys()].filter(
    (event): event is LogEvent<'session/config'> =>
      event.type === 'session/config' && event.seq >= from,
  )
}

function settingsSince(trace: Trace, from: number): AgentEdit {
  const events = settingEvents(trace, from)
  const changes: Partial<Config> = Object.assign({}, ...events.map(({ data }) => data.changes))
  const supplied = Object.assign({}, ...events.map((event) => suppliedBy(event, trace.log)))

  const old: Config = { ...trace.past.stateAt(from).config, ...supplied }
  const base = isSameModel(old.model, changes.model)
    ? { ...old, model: changes.model ?? old.model }
    : old
  const edited = settingsOf(agentIn({ ...base, ...changes }), agentIn(base))

  return {
    kind: 'of the agent',
    before: only(base, changes),
    after: only(changes, edited),
    drafts: [],
  }
}

/** A corrected price is no edit to test, and neither is leaving the demo model. */
function isSameModel(old: Model, model: Model | undefined): boolean {
  return old.api === 'demo' || sameJson({ ...old, price: null }, { ...model, price: null })
}

function only(settings: Partial<Config>, named: object): Partial<Config> {
  return Object.fromEntries(Object.entries(settings).filter(([key]) => key in named))
}

function messagesEditedSince(trace: Trace, from: number): Pick<AgentEdit, 'drafts' | 'step'> {
  const placeOf = (edit: LogEvent): number =>
    trace.spans.find(({ events }) => events.includes(edit))?.seq ?? Infinity
  const edits = trace.edits.filter(
    (event) => event.type === 'surface/replace' && event.seq >= from && placeOf(event) < from,
  )
  if (edits.length === 0) return { drafts: [] }

  return { drafts: edits.map(draftOf), step: stepAfter(trace, Math.max(...edits.map(placeOf))) }
}
