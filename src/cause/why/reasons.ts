import type { Experiment } from '../../formats/experiment-file'
import type { Reply } from '../../formats/result'
import type { Cause } from '../search/cause'
import { causeOf } from '../search/cause-of'
import type { Results } from '../search/stored'
import { keyOf, outcomeIn } from './cells'
import { type Ending, type Group, narrow, type Progress } from './narrow'
import type { Part } from './parts'
import type { Asking, Counts, Outcome, Trial } from './sampling'
import type { Evidence } from './sequential-tests'
import { type Study, studyOf } from './study'

/** What the model mostly does without a part: the right thing, something else, or it cannot be told which. */
export type Effect = 'rescues' | 'unclear' | 'derails'

const RANKS: readonly Effect[] = ['rescues', 'unclear', 'derails']

/** One part that the bad reply depends on, or several of which any one is enough for it. */
export interface Reason {
  readonly effect: Effect
  readonly members: readonly (Evidence & { readonly part: Part })[]
  /** A trial without it that shows that effect. A whole rerun has no one reply to quote. */
  readonly example: { readonly key: string; readonly reply: Reply | undefined } | undefined
}

/** What Why has found so far. It is worked out from the stored results alone. */
export interface Reasons {
  /** Absent while trials are missing. With `empty`, there is no part to leave out. */
  readonly ending: Ending | 'empty' | undefined
  /** The trials so far, and those of them that ended in an error. */
  readonly trials: number
  readonly errors: number
  readonly baseline: Counts | undefined
  /** The most useful first. */
  readonly found: readonly Reason[]
}

/** Takes the search through the trials that are stored. */
export class Replay {
  readonly #progress: Progress = { groups: [] }
  readonly #outcomes = new Map<string, Outcome>()
  readonly #asking: Asking<Ending>
  #next: IteratorResult<readonly Trial[], Ending>

  constructor(
    private readonly study: Study,
    private readonly results: Results,
  ) {
    this.#asking = narrow(study.field, this.#progress)
    this.#next = this.#asking.next([])
  }

  /** Goes as far as the results allow, and gives the trials that are needed next. There are none at the end. */
  advance(): Trial[] {
    while (!this.#next.done && this.study.parts.length > 0) {
      const trials = this.#next.value
      const outcomes = trials.map((trial) => this.#read(trial))
      const known = outcomes.filter((outcome) => outcome !== undefined)
      if (known.length < trials.length) return trials.filter((_, place) => !outcomes[place])

      this.#next = this.#asking.next(known)
    }
    return []
  }

  get reasons(): Reasons {
    const { baseline, groups } = this.#progress
    const ending = this.#next.done ? this.#next.value : undefined

    return {
      baseline,
      ending: this.study.parts.length === 0 ? 'empty' : ending,
      trials: this.#outcomes.size,
      errors: [...this.#outcomes.values()].filter((outcome) => outcome === 'error').length,
      found: groups
        .map((group) => this.#reasonFor(group))
        .sort((a, b) => RANKS.indexOf(a.effect) - RANKS.indexOf(b.effect)),
    }
  }

  #read(trial: Trial): Outcome | undefined {
    const outcome = outcomeIn(this.study, trial, this.results)

    if (outcome) this.#outcomes.set(keyOf(this.study, trial), outcome)
    return outcome
  }

  #reasonFor(group: Group): Reason {
    const { study } = this
    const leftOut = group.map(({ part }) => part)
    const without = group[0]?.without
    const effect = without ? effectOf(without) : 'unclear'
    const keys = Array.from({ length: without?.runs ?? 0 }, (_, repeat) =>
      keyOf(study, { stage: 'check', leftOut, repeat }),
    )
    const key = keys.find((one) => this.#outcomes.get(one) === TYPICAL[effect])
    const shown = key && study.test.by !== 'reruns' ? this.results.get(key) : undefined

    return {
      effect,
      example: key ? { key, reply: shown?.firstReply } : undefined,
      members: group.flatMap(({ part: place, ...evidence }) => {
        const part = study.parts[place]
        return part ? { ...evidence, part } : []
      }),
    }
  }
}

const TYPICAL: Record<Effect, Outcome> = { rescues: 'right', unclear: 'unclear', derails: 'other' }

function effectOf({ runs, bad, right, other }: Counts): Effect {
  const half = (runs - bad) / 2

  if (right >= half) return 'rescues'
  return other > half ? 'derails' : 'unclear'
}

export function reasonsIn(study: Study, results: Results): Reasons {
  const replay = new Replay(study, results)

  replay.advance()
  return replay.reasons
}

/** Nothing unless the search for the cause has an answer. */
export function reasonsOf(
  experiment: Experiment,
  results: Results,
  cause: Cause = causeOf(experiment, results),
): Reasons | undefined {
  const study = studyOf(experiment, results, cause)
  return study && reasonsIn(study, results)
}
