import { apply } from '../agent/fold'
import type { Plugin } from '../agent/plugin'
import { initialState, type State } from '../agent/state'
import type { LogEvent } from '../log/events'
import { builtInPlugins } from '../plugins'
import { importedPlugin } from './imported'
import { recordingPlugin } from './replay/recording'
import { debuggerPlugins } from './state'
import { type Stop, stopAt } from './stops'

/** The plugins whose slices and owed actions give a log its meaning. */
export const standardPlugins: readonly Plugin[] = [
  ...builtInPlugins,
  ...debuggerPlugins,
  recordingPlugin,
  importedPlugin,
]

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
    // What the user did at a stop belongs to it, but for a cancel, which a fork should escape.
    if (this.#current && (!event.input || event.type === 'agent/cancel')) {
      this.onStop({ ...this.#current, seq: event.seq }, this.state)
      this.#current = undefined
    }

    apply(this.state, event, standardPlugins)
    if (event.end) this.#current = stopAt(this.state, standardPlugins)
  }
}
