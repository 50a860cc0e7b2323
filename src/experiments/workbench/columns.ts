import type { Experiment, Variant } from '../../formats/experiment-file'
import type { Start } from '../../formats/start'
import { memoize } from '../../lib/memoize'
import { freeName } from '../../lib/named-list'
import { isSameModel, type Model } from '../../log/request'
import { describeModel } from '../../providers/apis'
import { modelEntrySchema, withOwnQuirks } from '../../providers/model'
import { baseOf } from '../grid'
import { layOver, replacing, type Settings } from '../overlay'
import { variantsOf } from '../versions'

type Columns = Pick<Experiment, 'start' | 'agent' | 'variants' | 'command'>

const modelOfStart = memoize((start: Start): Settings => onlyModel(baseOf({ start, agent: {} })))

/** Only the model is laid over, so that a long prompt costs nothing. */
function modelSettingsOf({ start, agent }: Columns, variant?: Variant): Settings {
  const under = layOver(start ? modelOfStart(start) : {}, onlyModel(agent))
  const edited = (variant?.edits ?? []).flatMap(({ type, data }) =>
    type === 'session/config' ? onlyModel(data.changes) : [],
  )
  return Object.assign(layOver(under, onlyModel(variant?.agent)), ...edited)
}

function onlyModel({ model }: Settings = {}): Settings {
  return model === undefined ? {} : { model }
}

/** The model that a column asks, or with no variant the experiment's own. Absent if its settings are not valid. */
export function modelOfColumn(experiment: Columns, variant?: Variant): Model | undefined {
  return modelEntrySchema.safeParse(modelSettingsOf(experiment, variant).model ?? {}).data
}

export function nameOfModel(experiment: Columns, variant?: Variant): string {
  const model = modelOfColumn(experiment, variant)

  if (experiment.command && model?.api === 'demo') return 'Its own model'
  return (model && describeModel(model)) || 'No model'
}

/** A variant on another model. The experiment's own model needs no overlay, so its answers are found again. */
export function onModel(experiment: Columns, variant: Variant, model: Model): Variant {
  const { model: _, ...others } = variant.agent ?? {}
  const own = modelOfColumn(experiment)
  const isOwn = own && isSameModel(own, model) && own.keySlot === model.keySlot
  const agent = isOwn ? others : { ...others, ...overlayFor(experiment, model) }

  return { ...variant, agent: Object.keys(agent).length > 0 ? agent : undefined }
}

/** A command keeps its server, and only the name in its requests changes. */
function overlayFor(experiment: Columns, model: Model): Settings {
  return experiment.command
    ? { model: { id: model.id, ...(model.price && { price: model.price }) } }
    : replacing(modelSettingsOf(experiment), { model: withOwnQuirks(model) })
}

/** The name of a column that the user has not named. */
function defaultName(experiment: Columns, variant: Variant): string {
  const model = nameOfModel(experiment, variant)
  return variant.version === undefined ? model : `v${variant.version} ${model}`
}

export function hasDefaultName(experiment: Columns, variant: Variant): boolean {
  const name = defaultName(experiment, variant)
  const rest = variant.name.startsWith(name) ? variant.name.slice(name.length) : variant.name

  return experiment.variants.length === 0 || /^( \d+)?$/.test(rest)
}

/** The variants, with a new column at `place`. */
export function withColumn(experiment: Columns, variant: Variant, place: number): Variant[] {
  const variants = variantsOf(experiment).map((old) =>
    experiment.variants.length > 0 ? old : { ...old, name: defaultName(experiment, old) },
  )
  const name = freeName(variant.name || defaultName(experiment, variant), variants, ' ')

  return variants.toSpliced(place, 0, { ...variant, name })
}

/** Adds to some changes what keeps the default names true, once a column's model or version is another. */
export function withDefaultNames<Changes extends Partial<Columns>>(
  old: Columns,
  changes: Changes,
): Changes {
  if (!changes.agent && !changes.variants) return changes

  const changed = { ...old, ...changes }
  const variants = [...changed.variants]

  for (const [place, variant] of changed.variants.entries()) {
    const before = variantsOf(old).find(({ name }) => name === variant.name)
    if (!before || !hasDefaultName(old, before) || hasDefaultName(changed, variant)) continue

    const name = freeName(defaultName(changed, variant), variants, ' ')
    variants[place] = { ...variant, name }
  }

  const isRenamed = variants.some((variant, place) => variant !== changed.variants[place])
  return isRenamed ? { ...changes, variants } : changes
}
