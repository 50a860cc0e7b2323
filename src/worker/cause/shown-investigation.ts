import type { Cause } from '../../cause/search/cause'
import { causeOf } from '../../cause/search/cause-of'
import { describeSearch, estimateSearch } from '../../cause/search/estimate-search'
import { DEFAULT_MAX_RUNS } from '../../cause/search/plan'
import { isSimulated, type Rerun } from '../../cause/search/rerun'
import { evidenceIn, type Results, storedReruns } from '../../cause/search/stored'
import { budgetOf } from '../../cause/trials'
import { layOutGrid } from '../../experiments/grid'
import { type Needs, needsOf } from '../../experiments/running/needs'
import type { Experiment } from '../../formats/experiment-file'
import type { NamedCall } from '../../formats/mocks'
import { groupBy } from '../../lib/group-by'
import { memoize } from '../../lib/memoize'
import { describeTokens, formatCost } from '../../lib/numbers'
import type { Model } from '../../log/request'
import type { SavedExperiment } from '../../storage/database'

/** What going on adds to a search that has used all its reruns. */
const MORE_RUNS = 100

export interface ShownRerun extends Pick<Rerun, 'step' | 'outcome'> {
  readonly key: string
  readonly isSimulated: boolean
}

/** An investigation as plain data, without its start. */
export interface ShownInvestigation {
  readonly id: string
  readonly settings: Omit<Experiment, 'start'>
  /** An `interrupted` search was started, and is not run by this tab. Another may be running it. */
  readonly phase: 'idle' | 'searching' | 'interrupted'
  /** Why the search last stopped early. */
  readonly stopped: string | undefined
  readonly cause: Cause
  readonly reruns: readonly ShownRerun[]
  /** A rerun that stands at a call, of the tool that holds up most of them. */
  readonly waiting: { readonly key: string; readonly call: NamedCall } | undefined
  /** The cap on reruns of the search that is under way, or else of the next. */
  readonly maxRuns: number
  /** How many runs it may yet make, with the stored ones that it takes up again. */
  readonly runsLeft: number
  /** What is left of the search and its cost, in words. */
  readonly estimate: string
  /** What all work on it has cost, in words. */
  readonly spent: string
  readonly isPriced: boolean
  readonly needs: Needs
  readonly model: Model
  readonly lacksServer: boolean
  readonly isSimulating: boolean
}

const setupOf = memoize((experiment: Experiment) => {
  const grid = layOutGrid({ ...experiment, fromStep: 1 })
  const agent = grid.columns[0]?.agent
  const model = agent?.model ?? grid.judge

  return {
    model,
    needs: needsOf(grid),
    lacksServer: !experiment.command && model.api !== 'demo' && !model.baseUrl,
    isSimulating: agent?.simulate === true,
  }
})

export function maxRunsOf({ search }: SavedExperiment, { runs }: Cause): number {
  const { maxRuns = DEFAULT_MAX_RUNS, isUnderWay } = search ?? {}
  return runs < maxRuns || isUnderWay ? maxRuns : runs + MORE_RUNS
}

export async function showInvestigation(
  saved: SavedExperiment,
  experiment: Experiment,
  results: Results,
  isSearching: boolean,
): Promise<ShownInvestigation> {
  const { start, ...settings } = experiment
  const cause = causeOf(experiment, results)
  const maxRuns = maxRunsOf(saved, cause)
  const estimate = await estimateSearch(experiment, results, { maxRuns })
  const isUnfinished = saved.search?.isUnderWay && cause.verdict === 'unsure'

  const reruns = storedReruns(experiment, results).flatMap((stored): ShownRerun[] => {
    const rerun = stored.step <= (cause.lastStep ?? 0) && evidenceIn(stored)
    if (!rerun) return []

    const { step, outcome } = rerun
    return [{ key: stored.cell.key, step, outcome, isSimulated: isSimulated(rerun) }]
  })

  return {
    ...{ id: saved.id, settings, cause, reruns, maxRuns },
    ...setupOf(experiment),
    phase: isSearching ? 'searching' : isUnfinished ? 'interrupted' : 'idle',
    stopped: saved.search?.stopped,
    waiting: mostWaitedFor(reruns, results),
    runsLeft: estimate.most,
    estimate: describeSearch(estimate),
    spent: describeSpend(saved, experiment, results),
    isPriced: !Number.isNaN(estimate.each.cost) || [...results.values()].some(({ cost }) => cost),
  }
}

function mostWaitedFor(
  reruns: readonly ShownRerun[],
  results: Results,
): ShownInvestigation['waiting'] {
  const waiting = reruns.flatMap(({ key, outcome }) => {
    const call = results.get(key)?.waitsFor
    return call && outcome === 'waiting' ? [{ key, call }] : []
  })
  const byTool = [...groupBy(waiting, ({ call }) => call.name).values()]

  return byTool.sort((a, b) => b.length - a.length)[0]?.[0]
}

function describeSpend(
  { search }: SavedExperiment,
  experiment: Experiment,
  results: Results,
): string {
  const budget = budgetOf(experiment, results)
  budget.raiseTo(search?.spent)

  const { tokens, unpriced, cost } = budget.spent
  return cost > 0 && unpriced === 0 ? formatCost(cost) : describeTokens(tokens)
}
