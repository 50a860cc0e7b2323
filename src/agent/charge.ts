import { sameJson } from '../lib/json'
import type { Config, LogEvent } from '../log/events'
import { costOf, isSameModel, type Model, type Usage } from '../log/request'
import type { State } from './state'

/** What one request used. Every figure of tokens or cost is a sum of these. */
export interface Charge {
  /** The seq of the event that reported it. */
  readonly seq: number
  readonly model: Model
  /** Absent if the provider sent a reply and no token counts. */
  readonly usage: Usage | undefined
  /** Absent if it is not known, for want of a price or of token counts. That is not zero. */
  readonly cost: number | undefined
}

/** The tokens that an event reports, for a main request, a side request or a failed attempt. */
export function usageOf({ type, data }: LogEvent): Usage | undefined {
  const reports =
    type === 'assistant/message' ||
    type === 'request/reply' ||
    type === 'request/error' ||
    type === 'request/usage'
  return reports ? data.usage : undefined
}

/**
 * The charge that an event reports, given the state just after it. There is none for a reply that
 * the user wrote, or for a request that failed and counted no tokens.
 */
export function chargeOf(event: LogEvent, state: State): Charge | undefined {
  const { type, data, input, seq } = event
  const usage = usageOf(event)
  const isReply = type === 'assistant/message' || (type === 'request/reply' && !data.error)
  if (!usage && (input || !isReply)) return undefined

  const model = state.lastModel ?? state.config.model
  return { seq, model, usage, cost: usage && costOf(usage, model.price) }
}

/**
 * The model of a request, with the price that is its own. A hook that falls back to another model
 * changes the name on a copy of the agent's, and that copy still has the first one's price.
 */
export function withOwnPrice(asked: Model, { model, sideModel }: Config): Model {
  const named = sideModel ? [model, sideModel] : [model]
  const own = named.find((other) => isSameModel(other, asked))
  const isInherited =
    asked.price !== undefined &&
    named.some((other) => other.id !== asked.id && sameJson(other.price, asked.price))

  return isInherited ? { ...asked, price: own?.price } : asked
}
