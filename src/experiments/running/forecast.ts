import { fold } from '../../agent/fold'
import type { AgentFile } from '../../formats/agent-file'
import type { Result } from '../../formats/result'
import { stringifyJson } from '../../lib/json'
import { memoize } from '../../lib/memoize'
import { textOf } from '../../log/message'
import { costOf, type Model, totalTokens, type Usage } from '../../log/request'
import { sizeOf, totalSize } from '../../plugins/compaction/size'
import { pricerFor } from '../../providers/prices'
import { resolve } from '../../tools/entries'
import type { Cell, Column, Grid, Pairing } from '../grid'
import { guessedSteps, guessRerun } from '../reruns/guess'
import { gradesRecording } from '../reruns/recording'
import { systemPromptOf } from './simulated-user'

const CHARS_A_TOKEN = 4
const GUESSED = { requestsWithTools: 3, outputTokens: 200, simulatedTurns: 4, userTokens: 50 }

/** Either figure is `NaN` if it cannot be known. */
interface Spend {
  readonly tokens: number
  readonly cost: number
}

export interface Forecast extends Spend {
  /** Some variant has no finished run to go by. */
  readonly isGuess: boolean
}

export interface Work {
  readonly unrun: readonly Cell[]
  readonly cells: readonly Cell[]
  /** For each column, the runs of an earlier version, to go by until it has its own. */
  readonly earlier?: readonly (readonly Result[])[]
}

/** What some cells will take, their simulated users included. It goes by the finished runs among `cells`. */
export async function forecast(
  grid: Grid,
  results: ReadonlyMap<string, Result>,
  { unrun, cells, earlier = [] }: Work,
): Promise<Forecast> {
  const parts: Spend[] = []
  let isGuess = false

  for (const [place, column] of grid.columns.entries()) {
    const isOwn = (cell: Cell): boolean => cell.pairing.column === column
    const left = unrun.filter(isOwn).map(({ pairing }) => pairing)
    const own = unbroken(cells.filter(isOwn).flatMap(({ key }) => results.get(key) ?? []))
    const done = own.length > 0 ? own : unbroken(earlier[place] ?? [])
    if (left.length === 0 || gradesRecording(grid.experiment)) continue

    isGuess ||= done.length === 0
    parts.push(done.length > 0 ? byTurns(done, left) : await guessAgent(grid, column, left))
    parts.push(await forUsers(done, left))
  }
  return { ...sum(parts), isGuess }
}

function unbroken(results: readonly Result[]): Result[] {
  return results.filter(({ isBroken }) => !isBroken)
}

/** In one turn. The steps before a stop say nothing of how many follow it, so they do not count. */
export function guessedRequests(
  { experiment, rows }: Grid,
  { tools, strategy }: AgentFile,
): number {
  const { fromStep, mode } = experiment
  if (fromStep && rows[0]?.[0]) return guessedSteps(experiment, rows[0][0]).length

  const isOneReply = mode === 'reply' || (tools.length === 0 && strategy !== 'plan')
  return isOneReply ? 1 : GUESSED.requestsWithTools
}

function simulatedTurnsIn({ conversation }: Pairing): number {
  return Math.min(conversation?.user?.maxTurns ?? 0, GUESSED.simulatedTurns)
}

function turnsIn(pairing: Pairing): number {
  return (pairing.conversation?.turns.length ?? 1) + simulatedTurnsIn(pairing)
}

/** A conversation weighs as many runs of one message as it has turns. */
function byTurns(done: readonly Result[], left: readonly Pairing[]): Spend {
  const taken = total(done.map(({ turns }) => turns?.length ?? 1))
  const simulators = done.flatMap(({ simulatorSpend }) => simulatorSpend ?? [])
  return times(sum([...done, ...simulators]), total(left.map(turnsIn)) / taken)
}

async function guessAgent(grid: Grid, { agent }: Column, left: readonly Pairing[]): Promise<Spend> {
  // Nothing is known of a command's requests before it has made some.
  if (grid.experiment.command && !grid.start) return { tokens: Number.NaN, cost: Number.NaN }

  const { fromStep } = grid.experiment
  if (grid.start && fromStep) {
    const guess = memoize((pairing: Pairing) =>
      priced(agent.model, guessRerun(grid.experiment, pairing)),
    )
    return sum(await Promise.all(left.map(guess)))
  }

  const start = grid.start ? totalSize(fold(grid.start.events, []).surface.items) : 0
  const fixed = stringifyJson([agent.system, agent.tools.map(resolve)]).length + start
  const turns = total(left.map(turnsIn))
  const chars = fixed + total(left.map((pairing) => charsIn(pairing) * turnsIn(pairing))) / turns

  const request = await guessRequest(agent.model, chars, GUESSED.outputTokens)
  return times(request, turns * guessedRequests(grid, agent))
}

/** What a case adds to a request, halfway through its conversation. */
function charsIn(pairing: Pairing): number {
  const { conversation, prompt } = pairing
  if (!conversation) return prompt.length

  const written = conversation.turns.map((content) => textOf(content).length)
  const replies = ((turnsIn(pairing) - 1) / 2) * GUESSED.outputTokens * CHARS_A_TOKEN
  return total([...conversation.history.map(sizeOf), ...written, replies])
}

async function forUsers(done: readonly Result[], left: readonly Pairing[]): Promise<Spend> {
  const simulated = left.filter(({ conversation }) => conversation?.user)
  const spent = done.flatMap(({ userSpend }) => userSpend ?? [])
  if (spent.length > 0 && simulated.length > 0)
    return times(sum(spent), simulated.length / spent.length)

  const guesses: Spend[] = []
  for (const pairing of simulated) {
    const user = pairing.conversation?.user
    if (!user) continue

    const chars = systemPromptOf(user).length + charsIn(pairing)
    const request = await guessRequest(user.model, chars, GUESSED.userTokens)
    guesses.push(times(request, simulatedTurnsIn(pairing)))
  }
  return sum(guesses)
}

export function guessRequest(model: Model, chars: number, outputTokens: number): Promise<Spend> {
  return priced(model, { inputTokens: Math.ceil(chars / CHARS_A_TOKEN), outputTokens })
}

async function priced(model: Model, usage: Usage): Promise<Spend> {
  const cost = costOf((await pricerFor(model))(usage), model.price) ?? Number.NaN

  return { tokens: totalTokens(usage), cost }
}

function total(amounts: readonly number[]): number {
  return amounts.reduce((all, amount) => all + amount, 0)
}

function sum(spends: readonly Pick<Result, 'tokens' | 'cost'>[]): Spend {
  return {
    tokens: total(spends.map(({ tokens }) => tokens)),
    cost: total(spends.map(({ cost }) => cost ?? Number.NaN)),
  }
}

function times({ tokens, cost }: Spend, factor: number): Spend {
  return { tokens: tokens * factor, cost: cost * factor }
}
