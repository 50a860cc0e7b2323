import type { Experiment } from '../../formats/experiment-file'
import { fieldsOf, sameJson } from '../../lib/json'
import { withValueAt } from '../../lib/json-path'
import type { Model } from '../../log/request'
import { replacing } from '../overlay'
import { variantsOf } from '../versions'
import {
  isOwn,
  type Placed,
  recordedIn,
  sharedIn,
  variantAt,
  withKey,
  withOwn,
  writtenOver,
} from './column-settings'
import { onModel } from './columns'
import { lacksServer } from './connect'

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

/** Only the parameters that differ are written, so that taking one out again finds the answers from before. */
export function withParameters(column: Placed, model: Model, params: Model['params']): Placed {
  const shared = sharedIn(column.experiment)
  const under = fieldsOf(fieldsOf(shared.model).params)
  const differing = Object.entries(
    fieldsOf(replacing({ params: under }, { params }).params),
  ).filter(([name, value]) => !(name in under && sameJson(value, under[name])))

  const own = fieldsOf(variantAt(column).agent?.model)
  const changed = differing.length > 0 ? Object.fromEntries(differing) : undefined
  // A model that was chosen from a menu is written whole.
  const known = 'api' in own ? [] : [{ model: withValueAt(own, ['params'], changed) }]

  return withOwn(column, 'model', writtenOver(shared, 'model', { ...model, params }, known))
}

export function withModelForAll(experiment: Experiment, model: Model): Experiment {
  const written = writtenOver(recordedIn(experiment), 'model', model, [experiment.agent, {}])
  const shared = { ...experiment, agent: withKey(experiment.agent, 'model', written) }

  return experiment.variants.reduce(
    (changed, _, place) => withOwn({ experiment: changed, place }, 'model', undefined).experiment,
    shared,
  )
}
