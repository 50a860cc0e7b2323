import { type CaseShape, shapeOf } from '../../../experiments/workbench/case-fields'
import type { Experiment } from '../../../formats/experiment-file'

const DECIDING = ['agent', 'variants', 'versions', 'prompt', 'command', 'start', 'assert'] as const

let last: { readonly experiment: Experiment; readonly shape: CaseShape } | undefined

/** Finding the shape reads every prompt, so all cells share it, and an edit of a case keeps it. */
export function currentShape(experiment: Experiment): CaseShape {
  const known = last
  if (known && DECIDING.every((field) => known.experiment[field] === experiment[field]))
    return known.shape

  last = { experiment, shape: shapeOf(experiment) }
  return last.shape
}
