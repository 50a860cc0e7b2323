import { LRUCache } from 'lru-cache'
import type { Experiment, Variant } from '../../formats/experiment-file'
import { digest } from '../../lib/digest'
import { stringifyJson } from '../../lib/json'
import { memoize } from '../../lib/memoize'
import { type Grid, layOutGrid } from '../grid'
import { atVersion } from './column-settings'

/** Enough for 100 versions of an experiment with 1,000 cases. */
const MAX_KEPT_CELLS = 100_000
/** Even a small grid holds its prompts. */
const LEAST_CELLS = 500

/** Stands for all that the grid of a version depends on, besides that version and its column. */
const digestOfRest = memoize((experiment: Experiment): string => {
  const { name, agent, variants, versions, start, ...rest } = experiment
  return digest(stringifyJson([rest, agent.model]))
})

/** Lays out a column as it would be at another version. Typing in the prompt changes none of these, so they are kept. */
export class VersionGrids {
  readonly #kept = new LRUCache<string, { grid: Grid | undefined }>({
    maxSize: MAX_KEPT_CELLS,
    sizeCalculation: ({ grid }) => Math.max(LEAST_CELLS, grid?.cells.length ?? 0),
  })

  /** A grid of that one column, or nothing if the version makes no valid agent there. */
  of(experiment: Experiment, column: Variant, version: number): Grid | undefined {
    const variant = atVersion(column, version)
    const key = digest(digestOfRest(experiment), stringifyJson(variant))

    const kept = this.#kept.get(key) ?? {
      grid: tryLayOut({ ...experiment, ablate: undefined, variants: [variant] }),
    }

    this.#kept.set(key, kept)
    return kept.grid
  }
}

function tryLayOut(experiment: Experiment): Grid | undefined {
  try {
    return layOutGrid(experiment)
  } catch {
    return undefined
  }
}
