import { variantsOf } from '../../experiments/versions'
import {
  agentOf,
  editable,
  type Placed,
  variantAt,
  withSettings,
  withSharedReplace,
  withVariant,
} from '../../experiments/workbench/column-settings'
import type { Experiment, Suggestion, Variant } from '../../formats/experiment-file'
import { type Standing, standingOf } from './suggestion'
import { agentChanges, replaceWith, textFor, textsOfColumn } from './texts'

/**
 * The place of the column that suggestions for the column `name` go to, or -1. One that keeps to a version
 * passes them on to the column that has taken one. One that was renamed is known by its texts.
 */
export function placeToTake(
  experiment: Experiment,
  name: string | undefined,
  suggestions: readonly Suggestion[],
): number {
  const variants = variantsOf(experiment)
  const named = variants.findIndex((variant) => variant.name === name)
  if (named >= 0 && variants[named]?.version === undefined) return named

  const stands = (standing: Standing) => (variant: Variant) => {
    const texts = textsOfColumn(experiment, variant)
    return suggestions.some((one) => standingOf(one, textFor(one, texts)) === standing)
  }
  const taken = variants.findLastIndex(stands('taken'))

  if (taken >= 0) return taken
  return named >= 0 ? named : variants.findLastIndex(stands('ready'))
}

/** Makes the edit as typing it in the column's editor would, unless it is there already. Throws if it does not fit. */
export function withTaken(column: Placed, suggestion: Suggestion): Placed {
  const { experiment } = column
  const variant = variantAt(column)
  const text = textFor(suggestion, textsOfColumn(experiment, variant))
  if (standingOf(suggestion, text) === 'taken') return column

  if (experiment.command) {
    const own = editable(column)
    const replace = replaceWith(experiment, variantAt(own).replace ?? [], suggestion)
    return own === column ? withSharedReplace(own, replace) : withVariant(own, { replace })
  }

  const agent = agentOf(experiment, variant)
  if (typeof agent === 'string') throw new Error(agent)

  return withSettings(column, agentChanges(agent, suggestion))
}
