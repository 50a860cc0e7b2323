import type { Experiment, Variant } from '../formats/experiment-file'
import { digest } from '../lib/digest'
import { stringifyJson } from '../lib/json'
import { memoize } from '../lib/memoize'
import { atVersion } from './column-settings'
import { type Grid, layOutGrid } from './grid'

const MAX_KEPT = 40

/** Stands for all that the grid of a version depends on, besides that version and its column. */
const digestOfRest = memoize((experiment: Experiment): string => {
  const { name, agent, variants, versions, start, ...rest } = experiment
  return digest(stringifyJson([rest, agent.model]))
})

/** Lays out a column as it would be at another version. Typing in the prompt changes none of these, so they are kept. */
export class VersionGrids {
  readonly #kept = new Map<string, Grid | undefined>()

  /** A grid of that one column, or nothing if the version makes no valid agent there. */
  of(experiment: Experiment, column: Variant, version: number): Grid | undefined {
    const variant = atVersion(column, version)
    const key = digest(digestOfRest(experiment), stringifyJson(variant))

    if (!this.#kept.has(key)) {
      if (this.#kept.size >= MAX_KEPT) this.#kept.clear()
      this.#kept.set(key, tryLayOut({ ...experiment, ablate: undefined, variants: [variant] }))
    }
    return this.#kept.get(key)
  }
}

function tryLayOut(experiment: Experiment): Grid | undefined {
  try {
    return layOutGrid(experiment)
  } catch {
    return undefined
  }
}
