import { apply, copyState } from '../agent/fold'
import { initialState, type State } from '../agent/state'
import { standardPlugins } from '../debugger/standard-plugins'
import { countBefore, type Log } from '../log/log'

const MAX_KEPT = 16

/** Copies of the state along a log, so that no past state is folded from the start. */
export class Checkpoints {
  #kept: { readonly seq: number; readonly state: State }[] = []
  #offered = 0

  /** `every` is in events. It doubles as the log grows, which keeps the memory linear. */
  constructor(
    private readonly log: Log,
    private every = 2000,
  ) {}

  /** Call it after each event, with the state then and the seq that follows. */
  offer(head: State, seq: number): void {
    if (++this.#offered % this.every !== 0) return
    this.#kept.push({ seq, state: copyState(head, standardPlugins) })

    if (this.#kept.length < MAX_KEPT) return
    this.#kept = this.#kept.filter((_, index) => index % 2 === 1)
    this.every *= 2
  }

  /** A state of the caller's own, as it was when the log was `at` long. */
  stateAt(at: number): State {
    const kept = this.#kept[countBefore(this.#kept, at + 1) - 1]
    const state = kept ? copyState(kept.state, standardPlugins) : initialState()

    for (const event of this.log.eventsIn(kept?.seq ?? 0, at)) apply(state, event, standardPlugins)
    return state
  }
}
