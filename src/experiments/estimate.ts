import { fold } from '../agent/fold'
import type { Result } from '../formats/result'
import { count } from '../lib/numbers'
import { costOf } from '../log/request'
import { pricerFor } from '../providers/prices'
import { resolve } from '../tools/entries'
import type { Cell, Column, Grid } from './grid'
import { isDone, isUnrun } from './report'

const CHARS_A_TOKEN = 4
const GUESSED = { requests: 3, outputTokens: 200 }

/** What is left to run, in words. It goes by a variant's finished runs, and by a guess until there are some. */
export async function estimate(
  grid: Grid,
  results: ReadonlyMap<string, Result>,
  cells = grid.cells,
): Promise<string> {
  const left = cells.filter((cell) => !isDone(cell, results))
  const unrun = left.filter((cell) => isUnrun(cell, results))
  const total = { tokens: 0, cost: 0 }
  let isGuess = false

  for (const column of grid.columns) {
    const isOwn = (cell: Cell): boolean => cell.pairing.column === column
    const own = unrun.filter(isOwn)
    const done = cells
      .filter(isOwn)
      .flatMap(({ key }) => results.get(key) ?? [])
      .filter(({ isBroken }) => !isBroken)
    if (own.length === 0) continue

    const samples = done.length > 0 ? done : [await guess(grid, column, own)]
    isGuess ||= done.length === 0
    for (const { tokens, cost = Number.NaN } of samples) {
      total.tokens += (tokens * own.length) / samples.length
      total.cost += (cost * own.length) / samples.length
    }
  }

  const regraded =
    left.length > unrun.length ? ` ${count(left.length - unrun.length, 'run')} to grade again.` : ''
  if (unrun.length === 0) return regraded.trim() || 'Every run is done.'

  const round = (amount: number): string =>
    amount.toLocaleString('en', { maximumSignificantDigits: 2 })
  const cost = Number.isNaN(total.cost) ? 'cost unknown' : `about $${round(total.cost)}`
  const basis = isGuess
    ? `a guess, at ${count(requestsIn(grid), 'request')} a run`
    : 'going by the runs so far'
  return `${count(unrun.length, 'run')}: about ${round(total.tokens)} tokens, ${cost} (${basis}).${regraded}`
}

/** A turn that has come some way is guessed to go as far again. */
function requestsIn({ experiment, start }: Grid): number {
  if (experiment.mode === 'reply') return 1

  const steps = start ? (fold(start.events, []).turn?.steps ?? 0) : 0
  return Math.max(GUESSED.requests, steps)
}

async function guess(
  grid: Grid,
  { agent }: Column,
  cells: readonly Cell[],
): Promise<Pick<Result, 'tokens' | 'cost'>> {
  const history = grid.start ? fold(grid.start.events, []).surface.items : []
  const promptChars =
    cells.reduce((sum, { pairing }) => sum + pairing.prompt.length, 0) / cells.length
  const chars =
    JSON.stringify([agent.system, agent.tools.map(resolve), history]).length + promptChars

  const usage = {
    inputTokens: Math.ceil(chars / CHARS_A_TOKEN),
    outputTokens: GUESSED.outputTokens,
  }
  const cost = costOf((await pricerFor(agent.model))(usage), agent.model.price)
  const requests = requestsIn(grid)
  return {
    tokens: requests * (usage.inputTokens + usage.outputTokens),
    cost: cost && requests * cost,
  }
}
