import { isSameModel, type Model, type ModelName } from '../../log/request'
import { type ModelChoice, withOwnQuirks } from '../../providers/model'
import { type Endpoint, endpointOf, type Saved, type SavedModel } from './saved'

export function settingsOf(model: Model): SavedModel['settings'] {
  const { params, contextWindow, silenceMs, quirks } = withOwnQuirks(model)
  return { params, contextWindow, silenceMs, quirks }
}

export function savedPriceOf({ models }: Saved, model: ModelName): Model['price'] {
  return models.find((other) => isSameModel(other, model))?.price
}

/**
 * A model of a connection, with its own settings: those that it last had among the `earlier` models
 * of a session, or else the saved ones. A saved price goes before any other.
 */
export function choiceOn(
  endpoint: Endpoint,
  id: string,
  saved: Saved,
  earlier: readonly Model[] = [],
): ModelChoice {
  const named = { ...endpointOf(endpoint), id }
  const own = saved.models.find((other) => isSameModel(other, named))
  const last = earlier.findLast((other) => isSameModel(other, named))

  return {
    ...named,
    ...(last ? settingsOf(last) : own?.settings),
    price: own?.price ?? last?.price,
  }
}
