import { modelOfColumn, nameOfModel } from '../../../experiments/workbench/columns'
import type { Experiment, Variant } from '../../../formats/experiment-file'
import type { Model } from '../../../log/request'
import { demoModel } from '../../../providers/apis'
import { onConnection } from '../../../providers/model'
import { useChoiceItems } from '../../base/connections/model-menu'
import type { MenuItem } from '../../base/controls/menu'
import { modelByName } from '../command-model'

/** A menu item for each model that could take the place of a column's. Those in use are among them, connected or not. */
export function useColumnModels(
  experiment: Experiment,
  variant: Variant | undefined,
  choose: (model: Model) => void,
  mostListed?: number,
): MenuItem[] {
  const current = modelOfColumn(experiment, variant) ?? demoModel
  const own = modelOfColumn(experiment)
  const inUse = [...experiment.variants, undefined].flatMap(
    (one) => modelOfColumn(experiment, one) ?? [],
  )
  const items = useChoiceItems((choice) => choose(onConnection(current, choice)), inUse, mostListed)
  const unconnected = own &&
    !own.baseUrl && { label: nameOfModel(experiment), run: () => choose(own) }

  return [...items, unconnected || [], experiment.command ? modelByName(choose) : []].flat()
}
