import type { Experiment, Variant } from '../../formats/experiment-file'
import type { Result } from '../../formats/result'
import { type Summary, summarise } from '../results/report'
import { variantsOf, versionOf } from '../versions'
import type { ShownScore } from './answers'
import type { VersionGrids } from './version-grids'

/** Each version that is tried lays out a whole column. */
const VERSIONS_TRIED = 3

/** Fills the cells that have no answer yet with those of the version that their column showed last. */
export class EarlierAnswers {
  /** The versions that each column has shown, the latest first. */
  readonly #shown = new Map<string, number[]>()

  constructor(private readonly grids: VersionGrids) {}

  /** For each column, what it shows for each case. */
  fill(
    experiment: Experiment,
    results: ReadonlyMap<string, Result>,
    summaries: readonly Summary[],
  ): ShownScore[][] {
    const variants = variantsOf(experiment)

    return summaries.map(({ scores }, place) => {
      const variant = variants[place]
      const candidates = variant ? this.#candidates(experiment, variant) : []
      const hasGaps = scores.some((score) => score.results.length === 0 && !score.pairing.isBlank)
      const earlier = variant && hasGaps && this.#firstRun(experiment, results, variant, candidates)

      return scores.map((score, row) => {
        const old = earlier ? earlier.scores[row] : undefined
        const isStandIn = earlier && old && old.results.length > 0 && score.results.length === 0
        return isStandIn ? { score: old, version: earlier.version } : { score }
      })
    })
  }

  /** Notes the column's version, and gives those that it may have shown before. */
  #candidates(experiment: Experiment, variant: Variant): number[] {
    if (variant.version !== undefined) return []

    const current = versionOf(experiment, variant)?.number
    const before = (this.#shown.get(variant.name) ?? []).filter((number) => number !== current)
    const newestFirst = (experiment.versions ?? []).map(({ number }) => number).reverse()
    if (current !== undefined) this.#shown.set(variant.name, [current, ...before])

    return [...new Set([...before, ...newestFirst])]
      .filter((number) => number !== current)
      .slice(0, VERSIONS_TRIED)
  }

  #firstRun(
    experiment: Experiment,
    results: ReadonlyMap<string, Result>,
    variant: Variant,
    versions: readonly number[],
  ): (Pick<Summary, 'scores'> & { version: number }) | undefined {
    for (const version of versions) {
      const grid = this.grids.of(experiment, variant, version)
      if (!grid?.cells.some(({ key }) => results.has(key))) continue

      return { version, scores: summarise(grid, results)[0]?.scores ?? [] }
    }
    return undefined
  }
}
