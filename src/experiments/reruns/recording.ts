import { signatureOf } from '../../agent/tool'
import { type AgentFile, agentIn } from '../../formats/agent-file'
import type { Experiment } from '../../formats/experiment-file'
import { memoize } from '../../lib/memoize'
import type { Config, LogEvent } from '../../log/events'
import type { Log } from '../../log/log'
import { foreignEndOf } from '../../rerun/fork'
import { type ToolEntry, toolsSchema } from '../../tools/entries'
import { callsOfReply } from '../../trace/calls'
import { describeEvent } from '../../trace/describe'
import { lastOf } from '../../trace/span'
import { answeredRequest, countSteps } from '../../trace/steps'
import { Trace } from '../../trace/trace'
import { suppliedBy } from '../supplied'

/** A start, read as a finished run that reruns repeat. All its reruns share one. */
export class Recording {
  readonly trace: Trace
  readonly steps: number
  /** The turn of its last step, at which reruns are graded. */
  readonly lastTurn: number
  /** The events before this seq were made by another tool's loop. */
  readonly foreignUntil: number
  /** Every tool that its agent had at some time. */
  readonly tools: readonly ToolEntry[]
  /** The connection, prompt and tools that the user gave an import, each with its place in the log. */
  readonly #supplied: readonly { readonly seq: number; readonly settings: object }[]

  constructor(readonly log: Log) {
    this.trace = new Trace(log)
    this.steps = countSteps(this.trace, Infinity)
    this.lastTurn = this.turnOf(this.steps)?.data.turn ?? 0
    this.foreignUntil = foreignEndOf(log)

    const settings = log.events.filter((event) => event.type === 'session/config')
    this.tools = settings.flatMap(({ data }) => toolsIn(data.changes))
    this.#supplied = settings
      .filter(({ seq }) => seq >= this.foreignUntil)
      .map((event) => ({ seq: event.seq, settings: suppliedBy(event, log) }))
  }

  /** The event that began a step's turn. */
  turnOf(step: number): LogEvent<'turn/start'> | undefined {
    return this.trace.lastBefore(this.trace.steps[step - 1]?.seq ?? 0, 'turn')?.start
  }

  /** How much of the log a rerun from `step` keeps: all before the request that gave that step its reply. */
  keptLength(step: number): number {
    const span = step > this.steps ? undefined : this.trace.steps[step - 1]
    if (!span) return this.log.length

    const events = this.log.eventsIn(span.seq, span.request?.seq ?? span.end?.seq ?? Infinity)
    const stopped = span.request ? -1 : events.findIndex(endsTurn)
    const before = stopped < 0 ? events : events.slice(0, stopped)

    return (before.findLast(({ end, input }) => end || input) ?? span).seq + 1
  }

  /** As `keptLength`, but without a plan that was made right before the step, unless the user had a hand in it. */
  lengthBeforePlan(step: number): number {
    const kept = this.keptLength(step)
    const events = this.log.eventsIn(this.trace.steps[step - 2]?.end?.seq ?? 0, kept)
    const turnBegan = this.turnOf(step)?.seq ?? Infinity
    const asked = events.find((event) => event.seq > turnBegan && asksForPlan(event))
    if (!asked) return kept

    const isTouched = events.some(
      (event) => event.seq > asked.seq && this.trace.userActions.has(event),
    )
    return isTouched ? kept : asked.seq
  }

  /** The agent that had `config` at `seq`, with what the user supplied later to make an import run. */
  agentWith(config: Config, seq: number): AgentFile {
    const later = this.#supplied.filter((supplied) => supplied.seq >= seq)
    return agentIn(Object.assign({}, config, ...later.map(({ settings }) => settings)))
  }

  agentAt(step: number): AgentFile {
    const length = this.keptLength(step)
    return this.agentWith(this.trace.past.stateAt(length).config, length)
  }

  /** Whether one of its turns ended for this reason too, so that a rerun may go on after it as the user did. */
  hadTrouble(reason: string): boolean {
    return this.log.events.some(
      (event) => event.type === 'turn/end' && describeEvent(event) === reason,
    )
  }

  /** Whether the recording breaks off at just this call, before it had a result. */
  endsAt(call: { readonly name: string; readonly arguments: string }): boolean {
    const step = this.trace.steps[this.steps - 1]
    const reply = step && answeredRequest(step)

    return (reply ? callsOfReply(reply) : []).some(
      ({ call: asked, span }) =>
        signatureOf(asked) === signatureOf(call) &&
        !(span && lastOf(span, 'tool/output', Infinity)),
    )
  }
}

export const recordingOf = memoize((log: Log) => new Recording(log))

function toolsIn({ tools }: Partial<Config>): ToolEntry[] {
  return toolsSchema.safeParse(tools).data ?? []
}

function asksForPlan({ type, data }: LogEvent): boolean {
  return type === 'request/open' && data.purpose === 'decompose'
}

function endsTurn({ type }: LogEvent): boolean {
  return type === 'agent/cancel' || type === 'turn/halt'
}

/** Where a rerun leaves its recording. */
export interface RerunStart {
  readonly step: number
  /** How many of the start's events it keeps. */
  readonly kept: number
  /** It keeps every step, so it asks no agent and starts no command. */
  readonly isRecording: boolean
}

/** A plan is made anew with the step that follows it, unless that step's own request is what is tested or edited. */
export function rerunStartOf(experiment: Experiment): RerunStart | undefined {
  const { start, fromStep: step, mode, variants } = experiment
  if (!start || !step) return undefined

  const recording = recordingOf(start.log)
  const edits = variants.flatMap((variant) => variant.edits ?? [])
  const keepsPlan = mode === 'reply' || edits.some(({ type }) => type !== 'session/config')
  const kept = keepsPlan ? recording.keptLength(step) : recording.lengthBeforePlan(step)

  return { step, kept, isRecording: step > recording.steps }
}

export function gradesRecording(experiment: Experiment): boolean {
  return rerunStartOf(experiment)?.isRecording === true
}
