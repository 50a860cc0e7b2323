import type { Agent } from '../../agent/agent'
import { next } from '../../agent/next'
import { heldCalls, type State } from '../../agent/state'
import { sameJson } from '../../lib/json'
import type { Draft } from '../../log/events'
import type { Log } from '../../log/log'
import type { Trace } from '../../trace/trace'
import { afterTurn, comparePlaces, type Place, placeOf } from './place'
import type { RecordedInput } from './recorded-input'
import type { TurnMatcher } from './turn-matcher'

/** Gives a rerun the recording's later input, each piece at the place where it came. */
export class Resender {
  /** How many of the inputs are dealt with. */
  #sent = 0
  readonly #lastReplacement: number

  constructor(
    private readonly inputs: readonly RecordedInput[],
    private readonly turns: TurnMatcher,
  ) {
    this.#lastReplacement = inputs.findLastIndex(({ draft }) => draft.type === 'surface/replace')
  }

  /** Whether an input that is still to come may delete or change a reply, and its calls with it. */
  get mayTakeBack(): boolean {
    return this.#sent <= this.#lastReplacement
  }

  /** Passes over what a stored rerun has had, and gives that. Its own events begin at `from`. */
  skipSent({ log, head }: Trace, from: number): RecordedInput[] {
    const place = this.#placeOf(head, log)
    const passed = this.inputs.findLastIndex((input) => comparePlaces(input.place, place) <= 0)

    for (const { type, data, input } of log.eventsIn(from, Infinity)) {
      if (type !== 'inbox/add' || !input) continue

      const found = this.inputs.findIndex(
        ({ draft }, index) =>
          index >= this.#sent && draft.type === type && sameJson(draft.data.message, data.message),
      )
      this.#sent = Math.max(this.#sent, found + 1)
    }
    this.#sent = Math.max(this.#sent, passed + 1)
    return this.inputs.slice(0, this.#sent)
  }

  /** The inputs that are due at this stop. Ask again once they are logged, until there are none. */
  takeDue(agent: Agent): RecordedInput[] {
    const first = this.inputs[this.#sent]
    if (!first) return []

    const reach = this.#reach(agent, first.place)
    const due: RecordedInput[] = []

    for (const input of this.inputs.slice(this.#sent, this.#countUpTo(reach))) {
      const isLate = input.place.turn < reach.turn || !agent.state.turn
      const draft = isLate && input.place.step < Infinity ? afterItsTurn(input.draft) : input.draft

      this.#sent++
      if (draft) due.push({ ...input, draft })
    }
    return due.length > 0 || this.inputs[this.#sent] === first ? due : this.takeDue(agent)
  }

  #placeOf(state: State, log: Log): Place {
    return { ...placeOf(state, log), turn: this.turns.turnOf(state) }
  }

  #countUpTo(place: Place): number {
    const isDue = (input?: RecordedInput): boolean =>
      input !== undefined && comparePlaces(input.place, place) <= 0
    let count = this.#sent

    while (isDue(this.inputs[count])) count++
    return count
  }

  /** How far in the recording the rerun has come. Where it would otherwise miss some input, that is further than it stands. */
  #reach({ state, plugins, log }: Agent, waiting: Place): Place {
    const place = this.#placeOf(state, log)
    const action = next(state, plugins)?.name
    if (comparePlaces(waiting, place) <= 0 || state.turn?.closing) return place

    if (!state.turn && !action) {
      this.turns.skipTo(waiting.turn, state)
      return waiting.step === Infinity ? waiting : afterTurn(waiting.turn)
    }
    if (action === 'enter') return { ...place, done: Infinity }

    const upcoming = (): RecordedInput[] =>
      this.inputs.slice(this.#sent, this.#countUpTo(afterTurn(place.turn, -1)))

    // A turn that is shorter than it was still gets the user's steering.
    if (action === 'close') {
      const found = upcoming().find(({ draft }) => isSteering(draft) || isCancel(draft))
      return found && isSteering(found.draft) ? found.place : place
    }
    // The user stopped the recording in this step, so a call here needs no result.
    if (heldCalls(state).length > 0) {
      const found = upcoming().find(({ draft }) => isCancel(draft))
      return found?.place.step === place.step ? found.place : place
    }
    return place
  }
}

function isSteering({ type, data }: Draft): boolean {
  return type === 'inbox/add' && data.kind === 'steer'
}

function isCancel({ type }: Draft): boolean {
  return type === 'agent/cancel'
}

/** Steering that has missed its turn goes with the next. Another tool's remark on a step that never came is dropped. */
function afterItsTurn(draft: Draft): Draft | undefined {
  if (draft.type !== 'inbox/add') return draft
  if (draft.data.message.source.kind !== 'user') return undefined

  return isSteering(draft) ? { ...draft, data: { ...draft.data, kind: 'inject' } } : draft
}
