import { variantsOf } from '../../../experiments/versions'
import { withModel } from '../../../experiments/workbench/column-model'
import { atVersion, keptTo, variantAt } from '../../../experiments/workbench/column-settings'
import { hasDefaultName, nameOfModel, withColumn } from '../../../experiments/workbench/columns'
import type { Experiment, Variant } from '../../../formats/experiment-file'
import type { Model } from '../../../log/request'
import { notify } from '../../base/stores/notices'
import { currentEditing } from '../running'
import { changeLater, useEditedColumn } from '../use-experiment'

interface Found {
  readonly experiment: Experiment
  readonly variants: readonly Variant[]
  readonly variant: Variant
  readonly place: number
}

type Rearranged = Pick<Experiment, 'variants'> & Partial<Pick<Experiment, 'agent' | 'versions'>>

/** Changes the columns as they are by now, starting from the one called `name`, or else the edited one. */
function changeColumns(name: string | undefined, changesTo: (found: Found) => Rearranged): void {
  const editing = currentEditing()
  if (!editing) return

  const { experiment } = editing
  const variants = variantsOf(experiment)
  const edited = useEditedColumn.getState().place
  const place = name === undefined ? edited : variants.findIndex((other) => other.name === name)
  const variant = variants[place]
  if (!variant) return

  const changes = changesTo({ experiment, variants, variant, place })
  editing.change(changes)

  // The editor stays on its column, wherever that has moved.
  const editedName = experiment.variants[edited]?.name ?? nameOfModel(experiment)
  const moved = changes.variants.findIndex((other) => other.name === editedName)
  if (moved >= 0) useEditedColumn.setState({ place: moved })
}

export function setModel(name: string, model: Model): void {
  changeColumns(name, (column) => {
    const { agent, variants } = withModel(column, model).experiment
    return { agent, variants }
  })
}

export function setVersion(name: string, version: number | undefined): void {
  changeColumns(name, (column) => {
    const { variants, versions } = keptTo(column, version).experiment
    return { variants, versions }
  })
}

/** The edited column's prompts, on another model. */
export function addModel(model: Model): void {
  changeColumns(undefined, ({ experiment, variants, variant }) => {
    const place = variants.length
    const beside = { ...experiment, variants: [...variants, variant] }
    const moved = variantAt(withModel({ experiment: beside, place }, model))

    return { variants: withColumn(experiment, { ...moved, name: '', mayFail: undefined }, place) }
  })
}

/** A version on the edited column's model. The first to be added is what edits are measured against, unless the user has named a baseline. */
export function addVersion(version: number): void {
  changeColumns(undefined, ({ experiment, variants, variant }) => {
    const added = { ...atVersion(variant, version), name: '' }
    const isUnchosen = (other: Variant): boolean =>
      other.version === undefined && (variants.length === 1 || hasDefaultName(experiment, other))

    return {
      variants: withColumn(experiment, added, variants.every(isUnchosen) ? 0 : variants.length),
    }
  })
}

export function duplicateColumn(name: string): void {
  changeColumns(name, ({ experiment, variant, place }) => {
    const copy = hasDefaultName(experiment, variant) ? { ...variant, name: '' } : variant
    return { variants: withColumn(experiment, copy, place + 1) }
  })
}

export function makeBaseline(name: string): void {
  changeColumns(name, ({ variants, variant, place }) => ({
    variants: [variant, ...variants.toSpliced(place, 1)],
  }))
}

/** Throws if the name is blank, or another column has it. */
export function renameColumn(name: string, newName: string): void {
  changeColumns(name, ({ variants, variant, place }) => ({
    variants: variants.with(place, { ...variant, name: newName }),
  }))
}

export function removeColumn(id: string, name: string): void {
  changeColumns(name, ({ variants, variant, place }) => {
    const undo = (): Promise<void> =>
      changeLater(id, (now) => ({ variants: withColumn(now, variant, place) }))

    notify({ text: `Removed the column “${name}”. Its runs are kept.`, undo })
    return { variants: variants.toSpliced(place, 1) }
  })
}
