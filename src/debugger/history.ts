import { apply } from '../agent/fold'
import { initialState, type State } from '../agent/state'
import type { LogEvent } from '../log/events'
import { standardPlugins } from './standard-plugins'
import { type Stop, stopAt } from './stops'

/** A named stop that a run has passed. `seq` is the log's length there. */
export interface PastStop extends Stop {
  readonly seq: number
}

/** A fold that also reports each named stop, with the state there, as the run leaves it. */
export class History {
  readonly state: State = initialState()
  /** The stop that the last action led to, until the next begins. */
  #current: Stop | undefined

  constructor(private readonly onStop: (stop: PastStop, state: State) => void) {}

  add(event: LogEvent): void {
    // The user's input at a stop counts as part of that stop. A cancel does not, so that a fork from the stop runs on.
    const isLeft = !event.input || event.type === 'agent/cancel'
    // Only a stop shows a plan, so the stop is there once more for each plan that the user replaced.
    const isReplanned = event.type === 'plan/revise'

    if (this.#current && (isLeft || isReplanned)) {
      this.onStop({ ...this.#current, seq: event.seq }, this.state)
    }
    if (isLeft) this.#current = undefined

    apply(this.state, event, standardPlugins)
    if (event.end) this.#current = stopAt(this.state, standardPlugins)
  }
}
