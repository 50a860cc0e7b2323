import type { Agent } from '../../agent/agent'
import type { Plugin } from '../../agent/plugin'
import type { State } from '../../agent/state'
import { controls } from '../../debugger/state'
import { type AgentFile, agentIn } from '../../formats/agent-file'
import type { NamedCall } from '../../formats/mocks'
import type { Draft, PastCall } from '../../log/events'
import { Log } from '../../log/log'
import { duePolicy, roundsSlice } from '../../plugins/rounds/state'
import { laterExamples } from '../../plugins/simulate/examples'
import { openingEvent } from '../../rerun/fork'
import { Trace } from '../../trace/trace'
import type { Pairing } from '../grid'
import { withCaseMocks } from '../mocks'
import { changesTo, editedSettings } from '../overlay'
import { outcomeOf } from '../running/outcome'
import type { Guide } from '../running/unattended'
import { DecisionWatch } from './decision-watch'
import { placeOf } from './place'
import { inputAfter, type RecordedInput } from './recorded-input'
import { recordedResultsPlugin } from './recorded-results'
import type { Recording } from './recording'
import { agentFollower } from './rerun-agent'
import { Resender } from './resender'

interface RerunOptions {
  readonly recording: Recording
  readonly step: number
  readonly pairing: Pairing
  /** The variant's agent at that step, with all that its case gives it. */
  readonly agent: AgentFile
  readonly isApproved: boolean
  /** The same rerun as far as it came before, to go on with. */
  readonly stored: Trace | undefined
}

/** The steps before `step`, paused before that step's request. It has none of the recording's later calls. */
export function keptLog(recording: Recording, step: number, time: number): Log {
  const kept = recording.keptLength(step)
  const log = new Log(recording.log.entries(0, kept))
  const isLeaving = recording.foreignUntil > 0 && kept <= recording.foreignUntil
  const leaving: Draft | undefined = isLeaving
    ? { type: 'import/calls', data: { calls: [] } }
    : undefined

  for (const draft of [leaving, openingEvent(recording.trace.past.stateAt(kept))])
    if (draft) log.add({ ...draft, seq: log.length, time, input: true })

  return log
}

/** One run of a recording from a step: its log, its first input, and what guides it from stop to stop. */
export class Rerun implements Guide {
  readonly trace: Trace
  /** Where the rerun's own events begin. */
  readonly from: number
  readonly inputs: readonly Draft[]
  readonly plugin: Plugin
  readonly #resender: Resender
  readonly #watch: DecisionWatch
  readonly #agentAfter: ReturnType<typeof agentFollower>
  #agent: AgentFile

  constructor(private readonly options: RerunOptions) {
    const { recording, step, pairing, agent, isApproved, stored } = options
    const kept = recording.keptLength(step)
    const trace = stored ?? new Trace(keptLog(recording, step, Date.now()))
    const { log, head } = trace
    const made = trace.spans.filter((span) => span.kind === 'call').filter(({ seq }) => seq >= kept)

    this.trace = trace
    this.from = kept
    this.plugin = recordedResultsPlugin({ recording, kept, made, isApproved })
    this.#resender = new Resender(inputAfter(recording, kept))
    this.#agentAfter = agentFollower(recording, step, pairing.column)
    this.#agent = { ...agent, ...editedSettings(pairing.column.variant) }
    this.#watch = new DecisionWatch(trace, pairing)

    const changes = stored
      ? []
      : [...changesTo(agentIn(head.config), agent), ...(pairing.column.variant.edits ?? [])]
    this.inputs = [...changes, ...resumingGoals(head), controls.continue]

    if (!stored) return
    for (const input of this.#resender.skipSent(log.eventsIn(kept, Infinity), placeOf(head, log)))
      this.#draftsFor(input)
  }

  isDecided(): boolean {
    return this.#watch.decidedAt() !== undefined
  }

  isOver(state: State): boolean {
    const { trace, options, from } = this
    if (this.#resender.turnOf(state) >= options.recording.lastTurn) return true

    const began = trace.lastBefore(Infinity, 'turn')?.seq ?? 0
    const { broken } = outcomeOf(trace, Math.max(began, from))
    return broken !== undefined && !options.recording.hadTrouble(broken)
  }

  /** A call at which the recording breaks off too needs no result: the rerun can be graded as the recording was. */
  isAsFarAsRecorded(call: NamedCall): boolean {
    const { recording } = this.options
    return this.#resender.turnOf(this.trace.head) >= recording.lastTurn && recording.endsAt(call)
  }

  /** For the simulator: real results from the part of the recording that the rerun's log lacks. */
  examplesFor(call: NamedCall): PastCall[] {
    return laterExamples(call, this.options.recording.log.eventsIn(this.from, Infinity))
  }

  sendDue(agent: Agent): void {
    const resender = this.#resender

    for (let due = resender.takeDue(agent); due.length > 0; due = resender.takeDue(agent))
      agent.input(...due.flatMap((input) => this.#draftsFor(input)))
  }

  #draftsFor(input: RecordedInput): Draft[] {
    const { column, variables, mocks } = this.options.pairing
    const before = this.#agent
    const agent = this.#agentAfter(input)
    if (!agent) return [input.draft]

    const ofCase = Object.entries(variables).filter(
      ([name, value]) => value !== column.agent.variables[name],
    )
    this.#agent = {
      ...agent,
      variables: { ...agent.variables, ...Object.fromEntries(ofCase) },
      tools: withCaseMocks(agent.tools, mocks),
    }
    return changesTo(before, this.#agent)
  }
}

/** Opening a log pauses its goals. */
function resumingGoals(state: State): Draft[] {
  return duePolicy(roundsSlice.of(state)) ? [{ type: 'round/resume', data: {} }] : []
}
