import type { Result } from '../formats/result'
import { count } from '../lib/numbers'
import { asksJudge } from './checks'
import { hasSeveralTurns } from './conversation'
import { forecast, guessedRequests } from './forecast'
import type { Cell, Grid } from './grid'
import { isParked } from './mocks'
import { isDone, isUnrun } from './report'

/** What is left to run, in words. It goes by a variant's finished runs, and by a guess until there are some. */
export async function estimate(
  grid: Grid,
  results: ReadonlyMap<string, Result>,
  cells = grid.cells,
): Promise<string> {
  const left = cells.filter((cell) => !isDone(cell, results))
  const unrun = left.filter((cell) => isUnrun(cell, results))
  const judged = left.flatMap(({ pairing }) => pairing.checks.filter(asksJudge)).length
  const parked = cells.filter(({ key, pairing }) => {
    const result = results.get(key)
    return result && isParked(result, pairing.sharedMocks)
  }).length

  const sentences = [
    unrun.length > 0 && (await describeUnrun(grid, results, { unrun, cells })),
    left.length > unrun.length && `${count(left.length - unrun.length, 'run')} to grade again.`,
    judged > 0 && `The judge gets ${count(judged, 'request')}.`,
    parked > 0 && `${count(parked, 'run')} waiting for a tool's result.`,
  ]
  return sentences.filter(Boolean).join(' ') || 'Every run is done.'
}

async function describeUnrun(
  grid: Grid,
  results: ReadonlyMap<string, Result>,
  work: { readonly unrun: readonly Cell[]; readonly cells: readonly Cell[] },
): Promise<string> {
  const { tokens, cost, isGuess } = await forecast(grid, results, work)
  const runs = count(work.unrun.length, 'run')
  if (Number.isNaN(tokens)) return `${runs} of the command, at an unknown cost.`

  const round = (amount: number): string =>
    amount.toLocaleString('en', { maximumSignificantDigits: 2 })
  const price = Number.isNaN(cost) ? 'cost unknown' : `about $${round(cost)}`
  const requests = Math.max(...grid.columns.map(({ agent }) => guessedRequests(grid, agent)))
  const isInTurns = work.unrun.some(({ pairing }) => hasSeveralTurns(pairing.conversation))
  const basis = isGuess
    ? `a guess, at ${count(requests, 'request')} a ${isInTurns ? 'turn' : 'run'}`
    : 'going by the runs so far'

  return `${runs}: about ${round(tokens)} tokens, ${price} (${basis}).`
}
