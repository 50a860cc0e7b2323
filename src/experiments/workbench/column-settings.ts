import { type AgentFile, agentSchema, parseAgent, withoutPresets } from '../../formats/agent-file'
import type { Experiment, Variant } from '../../formats/experiment-file'
import type { Start } from '../../formats/start'
import { messageOf } from '../../lib/errors'
import { sameJson } from '../../lib/json'
import { memoize } from '../../lib/memoize'
import { baseOf } from '../grid'
import { layOver, replacing, type Settings, settingsOf } from '../overlay'
import { layersOf, numbered, restored, variantsOf, versionOf } from '../versions'
import { withColumn } from './columns'

/** So many of the latest versions are searched for the way in which a value was written. */
const RECENT_VERSIONS = 5

/** An experiment after an edit, and the place of the column that shows the edit. */
export interface Placed {
  readonly experiment: Experiment
  readonly place: number
}

const agentOfStart = memoize((start: Start) => baseOf({ start, agent: {} }))

/** The agent of an experiment's start. Working it out reads the whole log, so that is done once. */
export function recordedIn({ start }: Pick<Experiment, 'start'>): Settings {
  return start ? agentOfStart(start) : {}
}

export function variantAt({ experiment, place }: Placed): Variant {
  return variantsOf(experiment)[place] ?? { name: 'baseline' }
}

export function withVariant(column: Placed, changes: Partial<Variant>): Placed {
  const { experiment, place } = column
  const variants = variantsOf(experiment).with(place, { ...variantAt(column), ...changes })

  return { place, experiment: { ...experiment, variants } }
}

/** What the edits at a stop set. They are made last, so they hide both layers. */
function setByEdits({ edits = [] }: Variant): Settings {
  const changes = edits.flatMap(({ type, data }) => (type === 'session/config' ? data.changes : []))
  return Object.assign({}, ...changes)
}

/** All the settings with which a column runs. Throws if it names a version that is not there. */
export function settingsIn(experiment: Experiment, written: Variant): Settings {
  const { agent, variant } = layersOf(experiment, written)
  const laid = layOver(layOver(recordedIn(experiment), agent), variant.agent)

  return { ...laid, ...setByEdits(variant) }
}

/** Whether a column sets this itself, so that the experiment's agent has no say in it. */
export function isOwn(variant: Variant, key: string): boolean {
  return key in { ...variant.agent, ...setByEdits(variant) }
}

/** The columns that an edit of this setting changes, if it is made in `edited`. */
export function sharingColumns(experiment: Experiment, edited: Variant, key: string): Variant[] {
  const isSharing = (variant: Variant): boolean =>
    variant.version === undefined && !isOwn(variant, key)

  return isSharing(edited) ? variantsOf(experiment).filter(isSharing) : [edited]
}

/** A command's prompts are in each column's `replace`. Columns that have the same list on other models share it. */
export function sharingReplace({ experiment, place }: Placed): Variant[] {
  const edited = variantAt({ experiment, place })
  const isOnOtherModel = ({ version, replace, agent }: Variant): boolean =>
    version === undefined &&
    sameJson(replace ?? [], edited.replace ?? []) &&
    !sameJson(agent ?? {}, edited.agent ?? {})

  return variantsOf(experiment).filter((other, at) => at === place || isOnOtherModel(other))
}

export function withSharedReplace(column: Placed, replace: Variant['replace']): Placed {
  const { experiment, place } = column
  const sharing = sharingReplace(column).map(({ name }) => name)
  const variants = variantsOf(experiment).map((variant) =>
    sharing.includes(variant.name) ? { ...variant, replace } : variant,
  )
  return { place, experiment: { ...experiment, variants } }
}

export function withKey(settings: Settings = {}, key: string, value: unknown): Settings {
  const { [key]: _, ...others } = settings
  return value === undefined ? others : { ...settings, [key]: value }
}

/** Sets one setting of the column's own layer as it is to be written, or with no value takes it out. */
export function withOwn(column: Placed, key: string, written: unknown): Placed {
  const variant = variantAt(column)
  const agent = withKey(variant.agent, key, written)

  const edits = variant.edits?.flatMap((edit) => {
    if (edit.type !== 'session/config') return edit

    const changes = withKey(edit.data.changes, key, undefined)
    return Object.keys(changes).length > 0 ? { ...edit, data: { ...edit.data, changes } } : []
  })
  return withVariant(column, {
    agent: Object.keys(agent).length > 0 ? agent : undefined,
    edits: edits?.length ? edits : undefined,
  })
}

/** Gives a column its own copy of a setting, so that edits to it change no other column. */
export function madeOwn(column: Placed, key: string): Placed {
  const { experiment } = column
  const value = parsedAt(settingsIn(experiment, variantAt(column)), key)

  return withOwn(column, key, replacing(sharedIn(experiment), { [key]: value })[key])
}

/** Has a column take a setting from the experiment again. Its own is numbered first, so it is not lost. */
export function madeShared(column: Placed, key: string): Placed {
  return withOwn(withNumber(lifted(column, [key])), key, undefined)
}

export function sharedIn(experiment: Experiment): Settings {
  return layOver(recordedIn(experiment), experiment.agent)
}

function parsedAt(settings: Settings, key: string): unknown {
  const agent = agentSchema.safeParse({ [key]: settings[key] }).data
  const parsed: Settings = agent ? withoutPresets(agent) : settings
  return parsed[key]
}

function withNumber(column: Placed): Placed {
  const { experiment } = column
  const versions = numbered(experiment, [variantAt(column)])

  return { ...column, experiment: { ...experiment, versions } }
}

/** A version holds no edits. So a setting that one of them makes moves to the column's layer before it changes. */
function lifted(column: Placed, keys: readonly string[]): Placed {
  const held = keys.filter((key) => key in setByEdits(variantAt(column)))
  if (held.length === 0 || column.experiment.command) return column

  return withNumber(held.reduce(madeOwn, column))
}

/**
 * The column in which these settings can be edited. One that keeps to a version stays as it is, and gets a
 * new column beside it with the same prompts and model. No other column changes.
 */
export function editable(column: Placed, keys: readonly string[] = []): Placed {
  const { experiment } = column
  const pinned = variantAt(column)
  const version = pinned.version === undefined ? undefined : versionOf(experiment, pinned)
  if (!version) return column

  const others = variantsOf(experiment)
  const copy = { ...pinned, name: '', version: undefined, mayFail: undefined }
  const variants = withColumn(experiment, copy, others.length)
  const added = { experiment: { ...experiment, variants }, place: others.length }

  if (others.every((other) => other.version !== undefined)) {
    const { agent, variants: filled } = restored(added.experiment, added.place, version)
    return { ...added, experiment: { ...experiment, agent, variants: filled } }
  }

  const { variant } = layersOf(experiment, pinned)
  const agent = experiment.command
    ? variant.agent
    : layerFor(experiment, { ...pinned, edits: undefined })
  return keys.reduce(madeOwn, withVariant(added, { agent, replace: variant.replace }))
}

/** What a variant must lay over the experiment's agent, as that is now, to run as `pinned` does. */
function layerFor(experiment: Experiment, pinned: Variant): Settings {
  const [wanted, shared] = [settingsIn(experiment, pinned), sharedIn(experiment)]
  const layer = settingsOf(agentSchema.parse(wanted), agentSchema.safeParse(shared).data)

  return withKey(layer, 'model', pinned.agent?.model)
}

/** The experiment's agent with simulated results on or off, for every column that has no setting of its own. */
export function withSimulation(experiment: Experiment, isOn: boolean): Settings {
  const isRecorded = (recordedIn(experiment).simulate === true) === isOn
  return withKey(experiment.agent, 'simulate', isRecorded ? undefined : isOn)
}

/** Makes each change in the layer that the column has that setting from. */
export function withSettings(column: Placed, changes: Partial<AgentFile> | Settings): Placed {
  return Object.entries(changes).reduce(
    (changed, [key, value]) => withSetting(changed, key, value),
    lifted(editable(column, Object.keys(changes)), Object.keys(changes)),
  )
}

function withSetting(column: Placed, key: string, value: unknown): Placed {
  const { experiment, place } = column
  const recent = experiment.versions?.slice(-RECENT_VERSIONS).reverse() ?? []

  const variant = variantAt(column)
  const others = variantsOf(experiment).filter(
    (other, otherPlace) => otherPlace !== place && other.version === undefined,
  )
  // A change to the experiment's agent would have the others run again, though none of them reads it.
  const isAlone = others.length > 0 && others.every((other) => isOwn(other, key))

  if (isAlone || isOwn(variant, key)) {
    const earlier = recent.map(({ variantAgent = {} }) => variantAgent).filter((own) => key in own)
    const known = isAlone ? [{}, ...earlier] : earlier
    return withOwn(column, key, writtenOver(sharedIn(experiment), key, value, known))
  }

  const known = [...recent.map(({ agent }) => agent), {}]
  const written = writtenOver(recordedIn(experiment), key, value, known)
  return { place, experiment: { ...experiment, agent: withKey(experiment.agent, key, written) } }
}

/** Results are found by how settings are written. So a value that comes back is written as it was in a `known` layer. */
export function writtenOver(
  under: Settings,
  key: string,
  value: unknown,
  known: readonly Settings[],
): unknown {
  const parsed: Settings = withoutPresets(agentSchema.parse({ [key]: value }))
  const same = known.find((layer) =>
    sameJson(parsedAt(layOver(under, withKey({}, key, layer[key])), key), parsed[key]),
  )
  return (same ?? replacing(under, { [key]: parsed[key] }))[key]
}

/** What a column's edits at a stop set would hide a version's prompts. */
function readyForVersion(column: Placed): Placed {
  const held = Object.keys(setByEdits(variantAt(column))).filter((key) => key !== 'model')
  return lifted(column, held)
}

/** Has a column keep to a version, or with none follow the editor again. What it showed is numbered first, so it is not lost. */
export function keptTo(column: Placed, version: number | undefined): Placed {
  const isFollowing = variantAt(column).version === undefined
  return withVariant(isFollowing ? withNumber(readyForVersion(column)) : column, { version })
}

/** Puts a version back in a column, whatever its edits at a stop had set. */
export function withVersion(column: Placed, number: number): Placed {
  const { experiment, place } = readyForVersion(column)
  const version = experiment.versions?.find((kept) => kept.number === number)

  if (!version) throw new Error(`There is no version ${number}.`)

  const isShared = experiment.command && variantAt(column).version === undefined
  const numberedFirst = { ...experiment, versions: numbered(experiment) }
  const all = isShared
    ? withSharedReplace({ experiment: numberedFirst, place }, version.replace).experiment
    : experiment

  return { place, experiment: { ...experiment, ...restored(all, place, version) } }
}

/** A variant that keeps to a version, on the model of `variant`, and with its edits to the conversation. */
export function atVersion(variant: Variant, version: number): Variant {
  const edits = variant.edits?.flatMap((edit) => {
    if (edit.type !== 'session/config') return edit

    const { model } = edit.data.changes
    return model === undefined ? [] : { ...edit, data: { ...edit.data, changes: { model } } }
  })
  const model = variant.agent?.model

  return {
    name: '',
    version,
    agent: model === undefined ? undefined : { model },
    edits: edits?.length ? edits : undefined,
  }
}

/** What a column runs with, or why its settings make no agent. */
export function agentOf(experiment: Experiment, variant: Variant): AgentFile | string {
  try {
    return parseAgent(settingsIn(experiment, variant))
  } catch (error) {
    return messageOf(error)
  }
}
