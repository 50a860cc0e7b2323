import * as z from 'zod'
import { halt } from '../agent/actions/claim'
import { usageOf } from '../agent/fold'
import type { Plugin } from '../agent/plugin'
import { defineSettings, defineSlice } from '../agent/slice'
import type { State } from '../agent/state'
import { costOf, type Model, totalTokens } from '../log/request'

export const limitsSchema = z
  .strictObject({
    /** In a turn, or in a node under the plan strategy. */
    maxSteps: z.int().positive().default(50),
    maxTokens: z.int().positive().default(2_000_000),
    /** In a turn, in the currency of the model's price. */
    maxCost: z.number().positive().optional(),
  })
  .prefault({})

interface Spending {
  steps: number
  /** Not a number once a reply's cost is unknown. */
  cost: number
  /** Of the model that the latest request went to. */
  price: Model['price']
}

const settingsOf = defineSettings('limits', limitsSchema)

const slice = defineSlice<Spending>(
  () => ({ steps: 0, cost: 0, price: undefined }),
  (spent, event, { turn, header }) => {
    const { type, data } = event
    if (type === 'turn/start') spent.cost = 0
    if (type === 'turn/start' || type === 'plan/leave') spent.steps = 0
    if (type === 'step/start') spent.steps++
    if (type === 'request/start') spent.price = (turn?.sideRequest ?? header)?.config.price

    const usage = usageOf(event)
    const hasReplied =
      (type === 'assistant/message' && data.finish !== 'interrupted') ||
      (type === 'request/reply' && !data.error)
    if (usage) spent.cost += costOf(usage, spent.price) ?? Number.NaN
    else if (hasReplied && !event.input && !spent.price) spent.cost = Number.NaN
  },
)

export const limitsPlugin: Plugin = {
  name: 'limits',
  slice,

  nextAction(state, core) {
    const message = core === 'enter' ? limitHit(state) : undefined
    if (!message) return undefined
    return { name: 'limit', perform: () => [halt({ kind: 'blocked', message, plugin: 'limits' })] }
  },
}

function limitHit(state: State): string | undefined {
  const { maxSteps, maxTokens, maxCost } = settingsOf(state)
  const { steps, cost } = slice.of(state)
  const { model, sideModel } = state.config
  const tokens = state.turn ? totalTokens(state.turn.usage) : 0

  if (steps >= maxSteps) return `Reached the step limit of ${maxSteps} (limits.maxSteps).`
  if (tokens >= maxTokens) return `Reached the token limit of ${maxTokens} (limits.maxTokens).`
  if (maxCost === undefined) return undefined

  if (Number.isNaN(cost) || ![model, sideModel ?? model].every(mayHavePrice)) {
    return 'The cost limit (limits.maxCost) cannot be kept, because a model has no price.'
  }
  return cost >= maxCost ? `Reached the cost limit of ${maxCost} (limits.maxCost).` : undefined
}

/** A provider in the price list says what a reply cost only once it has come. */
function mayHavePrice({ price, quirks }: Model): boolean {
  return price !== undefined || quirks?.priced === true
}
