import type { Agent } from '../../agent/agent'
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
import { inputAfter, type RecordedInput } from './recorded-input'
import { type RecordedResults, recordedResults } from './recorded-results'
import type { Recording, RerunStart } from './recording'
import { agentFollower } from './rerun-agent'
import { Resender } from './resender'
import { rewinding } from './rewind'
import { TurnMatcher } from './turn-matcher'

interface RerunOptions {
  readonly recording: Recording
  readonly start: RerunStart
  readonly pairing: Pairing
  /** The variant's agent at that step, with all that its case gives it. */
  readonly agent: AgentFile
  /** The same rerun as far as it came before, to go on with. */
  readonly stored: Trace | undefined
}

/** The first `kept` events, paused there. Unlike a fork, it has no copy of the recording's later calls. */
function keptLog(recording: Recording, kept: number, time: number): Log {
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
  readonly results: RecordedResults
  readonly #turns: TurnMatcher
  readonly #resender: Resender
  readonly #watch: DecisionWatch
  readonly #agentAfter: ReturnType<typeof agentFollower>
  #agent: AgentFile

  constructor(private readonly options: RerunOptions) {
    const { recording, start, pairing, agent, stored } = options
    const { step, kept } = start
    const trace = stored ?? new Trace(keptLog(recording, kept, Date.now()))
    const { head } = trace
    const made = trace.spans.filter((span) => span.kind === 'call').filter(({ seq }) => seq >= kept)

    this.trace = trace
    this.from = kept
    this.results = recordedResults({ recording, kept, made })
    this.#turns = new TurnMatcher(recording.trace, trace)
    this.#resender = new Resender(inputAfter(recording, kept), this.#turns)
    this.#agentAfter = agentFollower(recording, step, pairing.column)
    this.#agent = { ...agent, ...editedSettings(pairing.column.variant) }
    this.#watch = new DecisionWatch(trace, pairing)

    const changes = stored
      ? []
      : [...changesTo(agentIn(head.config), agent), ...(pairing.column.variant.edits ?? [])]
    this.inputs = [...changes, ...resumingGoals(head), controls.continue]

    if (!stored) return
    for (const input of this.#resender.skipSent(trace, kept)) this.#draftsFor(input, head)
  }

  isDecided(): boolean {
    return !this.#resender.mayTakeBack && this.#watch.decidedAt() !== undefined
  }

  isOver(state: State): boolean {
    const { trace, options, from } = this
    if (this.#turns.turnOf(state) >= options.recording.lastTurn) return true

    const began = trace.lastBefore(Infinity, 'turn')?.seq ?? 0
    const { broken } = outcomeOf(trace, Math.max(began, from))
    return broken !== undefined && !options.recording.hadTrouble(broken)
  }

  /** A call at which the recording breaks off too needs no result: the rerun can be graded as the recording was. */
  isAsFarAsRecorded(call: NamedCall): boolean {
    const { recording } = this.options
    return this.#turns.turnOf(this.trace.head) >= recording.lastTurn && recording.endsAt(call)
  }

  /** For the simulator: real results from the part of the recording that the rerun's log lacks. */
  examplesFor(call: NamedCall): PastCall[] {
    return laterExamples(call, this.options.recording.log.eventsIn(this.from, Infinity))
  }

  sendDue(agent: Agent): void {
    const resender = this.#resender

    for (let due = resender.takeDue(agent); due.length > 0; due = resender.takeDue(agent))
      for (const input of due) agent.input(...this.#draftsFor(input, agent.state))
  }

  #draftsFor(input: RecordedInput, { surface }: State): Draft[] {
    if (input.rewind) return rewinding(input.rewind, surface)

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
