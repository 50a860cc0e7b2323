import type { Experiment } from '../../formats/experiment-file'
import { textsIn } from '../../lib/json'
import { withNamedVersions } from '../versions'
import { isUnwritten } from './case-fields'

/**
 * An experiment without what only the workbench has a use for: the versions that no column names, suggested
 * fixes, and cases that are still to be typed, which `stepwell eval` would refuse.
 */
export function toExport(experiment: Experiment): Experiment {
  const { suggestions, ...kept } = experiment
  const { cases } = kept
  const typed =
    typeof cases === 'string'
      ? []
      : cases.filter((written) => !isUnwritten(written) || textsIn(written).length === 0)

  return { ...withNamedVersions(kept), cases: typed.length > 0 ? typed : cases }
}
