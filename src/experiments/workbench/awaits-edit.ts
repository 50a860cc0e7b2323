import type { Experiment } from '../../formats/experiment-file'
import { canonicalJson } from '../../lib/json'
import { layersOf } from '../versions'

/** Whether the two columns that are to show what an edit does are still alike. */
export function awaitsEdit(experiment: Experiment): boolean {
  const { variants, versions = [] } = experiment
  const [first] = variants
  const isKept = versions.some(({ number }) => number === first?.version)
  if (variants.length !== 2 || !first?.mayFail || !isKept || variants[1]?.version) return false

  const [without, edited] = variants.map((written) => {
    const { agent, variant } = layersOf(experiment, written)
    return canonicalJson([agent, variant.agent, variant.edits, variant.replace])
  })
  return without === edited
}
