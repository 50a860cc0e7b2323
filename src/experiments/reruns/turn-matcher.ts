import type { State } from '../../agent/state'
import type { Trace } from '../../trace/trace'

/** Lists the turns of a growing log that a message from the user began. */
class UserTurns {
  readonly #turns: number[] = []
  #spansRead = 0
  #turn = 0

  constructor(private readonly trace: Trace) {}

  read(): readonly number[] {
    for (const span of this.trace.spans.slice(this.#spansRead)) {
      const source = span.kind === 'message' ? span.message.source : undefined

      if (span.kind === 'turn') this.#turn++
      if (source?.kind === 'user' && source.via === 'followup') this.#turns.push(this.#turn)
      this.#spansRead++
    }
    return this.#turns
  }
}

/**
 * Tells which turn of the recording a rerun's turn stands for. Goals and hooks begin turns too, so a rerun
 * can take more or fewer. The two meet again at each of the user's messages.
 */
export class TurnMatcher {
  readonly #recorded: readonly number[]
  readonly #own: UserTurns
  #matched = 0
  /** How far the recording is ahead of the rerun. */
  #lead = 0

  constructor(recording: Trace, rerun: Trace) {
    this.#recorded = new UserTurns(recording).read()
    this.#own = new UserTurns(rerun)
  }

  turnOf({ turns }: State): number {
    const own = this.#own.read()
    const [ownTurn, recordedTurn] = [own.at(-1), this.#recorded[own.length - 1]]

    if (own.length > this.#matched && ownTurn && recordedTurn) this.#lead = recordedTurn - ownTurn
    this.#matched = own.length

    const nextUserTurn = this.#recorded[own.length] ?? Infinity
    return Math.min(turns + this.#lead, nextUserTurn - 1)
  }

  /** The rerun has no need of the recording's turns up to `turn`. */
  skipTo(turn: number, { turns }: State): void {
    this.#lead = turn - turns
  }
}
