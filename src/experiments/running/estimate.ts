import type { Result } from '../../formats/result'
import { count } from '../../lib/numbers'
import { hasSeveralTurns } from '../conversation'
import { asksJudge } from '../grading/checks'
import type { Grid } from '../grid'
import { isParked } from '../mocks'
import { isDone, isUnrun } from '../results/report'
import { forecast, guessedRequests, type Work } from './forecast'
import { roughPrice, roughTokens } from './rough-price'

export interface Estimate {
  /** Short enough for a toolbar. */
  readonly text: string
  /** How its figure was reached, if it has one. */
  readonly basis?: string
}

/** What is left to run, in words. It goes by a variant's finished runs, and by a guess until there are some. */
export async function estimate(
  grid: Grid,
  results: ReadonlyMap<string, Result>,
  { cells = grid.cells, earlier }: Partial<Omit<Work, 'unrun'>> = {},
): Promise<Estimate> {
  const left = cells.filter((cell) => !isDone(cell, results))
  const unrun = left.filter((cell) => isUnrun(cell, results))
  const judged = left.flatMap(({ pairing }) => pairing.checks.filter(asksJudge)).length
  const parked = cells.filter(({ key, pairing }) => {
    const result = results.get(key)
    return result && isParked(result, pairing.sharedMocks)
  }).length

  const toRun =
    unrun.length > 0 ? await describeUnrun(grid, results, { unrun, cells, earlier }) : undefined
  const sentences = [
    toRun?.text,
    left.length > unrun.length && `${count(left.length - unrun.length, 'run')} to grade again.`,
    judged > 0 && `The judge gets ${count(judged, 'request')}.`,
    parked > 0 && `${count(parked, 'run')} waiting for a tool's result.`,
  ]
  return { ...toRun, text: sentences.filter(Boolean).join(' ') || 'Every run is done.' }
}

async function describeUnrun(
  grid: Grid,
  results: ReadonlyMap<string, Result>,
  work: Work,
): Promise<Estimate> {
  const { tokens, cost, isGuess } = await forecast(grid, results, work)
  const runs = count(work.unrun.length, 'run')
  const price = roughPrice({ tokens, cost })
  if (!price) return { text: `${runs} of the command, at an unknown cost.` }

  const requests = Math.max(...grid.columns.map(({ agent }) => guessedRequests(grid, agent)))
  const isInTurns = work.unrun.some(({ pairing }) => hasSeveralTurns(pairing.conversation))
  const basis = isGuess
    ? `at ${count(requests, 'request')} a ${isInTurns ? 'turn' : 'run'}`
    : 'going by the runs so far'

  return {
    text: `${runs} to go, about ${price}${isGuess ? ' (a guess)' : ''}.`,
    basis: `That is ${roughTokens(tokens)}${Number.isNaN(cost) ? ' at an unknown price' : ''}, ${basis}.`,
  }
}
