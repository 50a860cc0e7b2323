import type { Experiment } from '../formats/experiment-file'
import type { Model } from '../log/request'
import {
  isOwn,
  type Placed,
  recordedIn,
  variantAt,
  withKey,
  withOwn,
  writtenOver,
} from './column-settings'
import { onModel } from './columns'
import { lacksServer } from './connect'
import { variantsOf } from './versions'

/**
 * A column's model is laid over the experiment's, which stays as it is written, so that going back
 * to it finds its answers. Only a lone column with no server yet changes the experiment's.
 */
export function withModel(column: Placed, model: Model): Placed {
  const { experiment, place } = column
  const isLone = variantsOf(experiment).length === 1 && !isOwn(variantAt(column), 'model')
  if (isLone && model.baseUrl && lacksServer(experiment))
    return { place, experiment: withModelForAll(experiment, model) }

  return withOwn(column, 'model', onModel(experiment, variantAt(column), model).agent?.model)
}

export function withModelForAll(experiment: Experiment, model: Model): Experiment {
  const written = writtenOver(recordedIn(experiment), 'model', model, [experiment.agent, {}])
  const shared = { ...experiment, agent: withKey(experiment.agent, 'model', written) }

  return experiment.variants.reduce(
    (changed, _, place) => withOwn({ experiment: changed, place }, 'model', undefined).experiment,
    shared,
  )
}
