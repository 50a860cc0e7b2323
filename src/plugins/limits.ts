import * as z from 'zod'
import { halt } from '../agent/actions/claim'
import { type Charge, chargeOf } from '../agent/charge'
import type { Plugin, SettingsForm } from '../agent/plugin'
import { defineSettings, defineSlice } from '../agent/slice'
import type { State } from '../agent/state'
import { type Model, totalTokens } from '../log/request'

const limitsSchema = z
  .strictObject({
    /** In each scope: a turn, or a node under the plan strategy. */
    maxSteps: z.int().positive().default(50),
    maxTokens: z.int().positive().default(2_000_000),
    /** In a turn, in the currency of the model's price. */
    maxCost: z.number().positive().optional(),
  })
  .prefault({})

const limitsForm: SettingsForm = {
  title: 'Limits',
  place: 1,
  isCommon: true,
  fields: [
    ['Steps in a turn or node', 'maxSteps', 'number'],
    ['Tokens in a turn', 'maxTokens', 'number'],
    ['Cost of a turn', 'maxCost', 'number'],
  ],
}

const settingsOf = defineSettings('limits', limitsSchema)

/** The open turn's cost, and its first request whose cost is unknown. */
const costSlice = defineSlice<{ cost: number; unknown: Charge | undefined }>(
  () => ({ cost: 0, unknown: undefined }),
  (spent, event, state) => {
    if (event.type === 'turn/start') Object.assign(spent, { cost: 0, unknown: undefined })

    const charge = chargeOf(event, state)
    if (charge?.cost === undefined) spent.unknown ??= charge
    else spent.cost += charge.cost
  },
)

export const limitsPlugin = {
  name: 'limits',
  settings: { limits: limitsSchema },
  form: limitsForm,
  slice: costSlice,

  nextAction(state, core) {
    const message = core === 'enter' ? limitHit(state) : undefined
    if (!message) return undefined
    return { name: 'limit', perform: () => [halt({ kind: 'blocked', message, plugin: 'limits' })] }
  },
} satisfies Plugin

function limitHit(state: State): string | undefined {
  const { maxSteps, maxTokens, maxCost } = settingsOf(state)
  const { cost, unknown } = costSlice.of(state)
  const steps = state.turn?.scope.steps ?? 0
  const { model, sideModel } = state.config
  const tokens = state.turn ? totalTokens(state.turn.usage) : 0

  if (steps >= maxSteps) return `Reached the step limit of ${maxSteps} (limits.maxSteps).`
  if (tokens >= maxTokens) return `Reached the token limit of ${maxTokens} (limits.maxTokens).`
  if (maxCost === undefined) return undefined

  if (unknown && !unknown.usage) {
    return 'The cost limit (limits.maxCost) cannot be kept, because the provider reported no token counts.'
  }
  if (unknown || ![model, sideModel ?? model].every(mayHavePrice)) {
    return 'The cost limit (limits.maxCost) cannot be kept, because a model has no price.'
  }
  return cost >= maxCost ? `Reached the cost limit of ${maxCost} (limits.maxCost).` : undefined
}

/** A provider in the price list says what a reply cost only once it has come. */
function mayHavePrice({ price, quirks }: Model): boolean {
  return price !== undefined || quirks?.priced === true
}
