import type { RerunJob } from '../../attach/command-job'
import { DivergenceWatch } from '../../attach/divergence'
import type { AttachedSession } from '../../attach/session'
import { stopAt } from '../../debugger/stops'
import { withValue } from '../../experiments/grading/checks'
import { DecisionWatch } from '../../experiments/reruns/decision-watch'
import type { Log } from '../../log/log'
import { Trace } from '../../trace/trace'

const DECIDED = 'Its assertions were decided, so the command was stopped.'
const PAST_THE_TURN = 'The turn that is graded was over, so the command was stopped.'

/** Why a rerun's command is stopped. Only a rerun that has `diverged` says nothing about the agent. */
export interface RerunEnd {
  readonly kind: 'diverged' | 'decided' | 'over'
  readonly reason: string
}

/** Tells when a command that repeats a recorded session has done all that is of use, so that no tool runs for nothing. */
export class RerunWatch {
  #end: RerunEnd | undefined
  #grading: { readonly trace: Trace; readonly watch: DecisionWatch } | undefined
  readonly #divergence: DivergenceWatch
  readonly #hasLaterTurns: boolean

  /** The recording answers up to `length` of its session's log. */
  constructor(
    private readonly job: RerunJob,
    recorded: Log,
    length: number,
  ) {
    this.#divergence = new DivergenceWatch(recorded, length)
    this.#hasLaterTurns = recorded.events.some(
      ({ type, data }) => type === 'turn/start' && data.turn > job.lastTurn,
    )
  }

  get end(): RerunEnd | undefined {
    return this.#end
  }

  /** Call it at every stop of every session. `target` is the one that is graded, once it has begun. */
  atStop(session: AttachedSession, target: AttachedSession | undefined): RerunEnd | undefined {
    this.#end ??= target && this.#endAt(session, target)
    return this.#end
  }

  #endAt(session: AttachedSession, target: AttachedSession): RerunEnd | undefined {
    if (this.#goesOnAfterTurn(session, target)) return { kind: 'over', reason: PAST_THE_TURN }
    if (session !== target) return undefined

    const { agent, log, client } = target
    const isAsking = stopAt(agent.state, agent.plugins)?.name === 'before request'
    const difference = isAsking && this.#divergence.check(log)
    if (difference) return { kind: 'diverged', reason: difference }

    return !client.playback && this.#isDecided(log)
      ? { kind: 'decided', reason: DECIDED }
      : undefined
  }

  /** Where the recording has nothing after that turn, the agent may take as many turns as it needs. */
  #goesOnAfterTurn(session: AttachedSession, target: AttachedSession): boolean {
    const { turn, turns } = target.agent.state
    if (turn || turns < this.job.lastTurn || !session.client.arrivals.next) return false

    return session === target ? this.#hasLaterTurns : session.info.id === target.info.parent?.id
  }

  #isDecided(log: Log): boolean {
    const { checks, variables } = this.job

    if (!this.#grading) {
      const trace = new Trace(log)
      const parsed = checks.map(({ type, isNegated, value }) => withValue(type, isNegated, value))
      this.#grading = { trace, watch: new DecisionWatch(trace, { checks: parsed, variables }) }
    }
    this.#grading.trace.update()
    return this.#grading.watch.decidedAt() !== undefined
  }
}
