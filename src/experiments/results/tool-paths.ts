import type { Result } from '../../formats/result'
import type { Summary } from './report'
import type { Tally } from './statistics'

const LISTED_PATHS = 100

interface Path {
  readonly calls: readonly string[]
  /** The runs that took it, for each variant. */
  readonly runs: Result[][]
}

/** Runs grouped by the sequence of tools that they called, the most common first. */
export function pathsOf(summaries: readonly Summary[]): Path[] {
  const paths = new Map<string, Path>()

  for (const [place, { scores }] of summaries.entries()) {
    for (const result of scores
      .flatMap(({ results }) => results)
      .filter(({ status }) => status !== 'error')) {
      const key = JSON.stringify(result.calls)
      const path = paths.get(key) ?? { calls: result.calls, runs: summaries.map(() => []) }

      path.runs[place]?.push(result)
      paths.set(key, path)
    }
  }
  return [...paths.values()].sort((a, b) => b.runs.flat().length - a.runs.flat().length)
}

export interface PathTally extends Tally {
  /** Scored or not. */
  readonly all: number
}

/** The commonest paths as plain data, with a tally for each column. */
export interface ToolPaths {
  readonly names: readonly string[]
  readonly paths: readonly { calls: readonly string[]; tallies: readonly PathTally[] }[]
  readonly unlisted: number
}

export function toolPathsOf(summaries: readonly Summary[]): ToolPaths {
  const paths = pathsOf(summaries)
  const tallyOf = (runs: readonly Result[]): PathTally => ({
    all: runs.length,
    runs: runs.filter(({ status }) => status !== 'unscored').length,
    passes: runs.filter(({ status }) => status === 'pass').length,
  })

  return {
    names: summaries.map(({ column }) => column.variant.name),
    paths: paths
      .slice(0, LISTED_PATHS)
      .map(({ calls, runs }) => ({ calls, tallies: runs.map(tallyOf) })),
    unlisted: Math.max(0, paths.length - LISTED_PATHS),
  }
}
