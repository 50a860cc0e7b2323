import { isUnrun } from '../../experiments/results/report'
import { forecast, guessRequest } from '../../experiments/running/forecast'
import { type Needs, needsOf } from '../../experiments/running/needs'
import { roughPrice } from '../../experiments/running/rough-price'
import type { Experiment } from '../../formats/experiment-file'
import type { Result } from '../../formats/result'
import { count } from '../../lib/numbers'
import type { Model } from '../../log/request'
import { type StoredRuns, subjectFor } from './evidence'
import {
  baselineFor,
  dueCells,
  type Measurement,
  measurementOf,
  storedMeasurement,
} from './measurement'
import { sizeOfQuestion } from './proposer'
import { MAX_SUGGESTIONS } from './read-edits'
import { defaultProposer, type FixRequest, storedFor } from './suggest'

const GUESSED_REPLY_TOKENS = 400

/** What a request would take, for the user to see before it starts. */
export interface Offer {
  readonly runs: number
  /** Such as "96 runs, about $0.40". */
  readonly cost: string
  readonly needs: Needs
  /** Absent if no edits are to be proposed. */
  readonly proposer: Model | undefined
}

interface Plan {
  readonly measurement: Measurement
  readonly earlier: readonly Result[]
  readonly question?: { readonly model: Model; readonly chars: number }
}

/** Throws if the request cannot be met. */
export async function offerFor(
  experiment: Experiment,
  request: FixRequest,
  store: StoredRuns,
): Promise<Offer> {
  const { results } = store
  const { measurement, earlier, question } = await planFor(experiment, request, store)
  const { grid } = measurement
  const unrun = dueCells(measurement, results).filter((cell) => isUnrun(cell, results))

  const work = { unrun, cells: grid.cells, earlier: grid.columns.map(() => earlier) }
  const measuring = await forecast(grid, results, work)
  const asking = question
    ? await guessRequest(question.model, question.chars, GUESSED_REPLY_TOKENS)
    : { tokens: 0, cost: 0 }
  const inAll = roughPrice({
    tokens: measuring.tokens + asking.tokens,
    cost: measuring.cost + asking.cost,
  })
  const price = inAll ? `about ${inAll}` : 'at an unknown cost'

  return {
    runs: unrun.length,
    cost: `${count(unrun.length, 'run')}, ${price}${measuring.isGuess ? ' (a guess)' : ''}`,
    needs: needsOf(grid, question ? [question.model] : []),
    proposer: question?.model,
  }
}

async function planFor(
  experiment: Experiment,
  request: FixRequest,
  store: StoredRuns,
): Promise<Plan> {
  if (request.kind !== 'suggest') {
    const suggestions = storedFor(experiment, request.kind, store.results)
    const measurement = storedMeasurement(experiment, suggestions)
    const earlier = measurement.grid.cells.flatMap(({ key }) => store.results.get(key) ?? [])

    return { measurement, earlier }
  }

  const { place, evidence, earlier } = await subjectFor(experiment, request.target, store)
  const round = (experiment.suggestions?.round ?? 0) + 1
  const [baseline] = baselineFor(experiment, place).variants
  // The edits are not known yet, and are too small to change the cost.
  const edited = Array.from({ length: MAX_SUGGESTIONS }, () => baseline)
  const model = request.proposer ?? defaultProposer(experiment)

  return {
    earlier,
    measurement: measurementOf(experiment, { ...place, round, extensions: 0 }, edited),
    question: { model, chars: sizeOfQuestion(evidence) },
  }
}
