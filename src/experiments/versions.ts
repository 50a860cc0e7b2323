import { dequal } from 'dequal'
import type { Experiment, Variant, Version } from '../formats/experiment-file'
import type { Settings } from './overlay'

type Versioned = Pick<Experiment, 'agent' | 'variants' | 'versions'>

/** What a version holds: all that a column tells the model, whichever model that is. */
type Prompts = Omit<Version, 'number'>

/** A variant, and the agent that it is laid over. */
interface Layers {
  readonly agent: Settings
  readonly variant: Variant
}

export const DEFAULT_VARIANT = 'baseline'

/** An experiment that lists no variant has one. */
export function variantsOf({ variants }: Pick<Experiment, 'variants'>): Variant[] {
  return variants.length > 0 ? variants : [{ name: DEFAULT_VARIANT }]
}

/**
 * A variant that names a version gets both layers as they were when that version ran, and so the same
 * keys: its answers are found again.
 */
export function layersOf({ agent, versions }: Versioned, variant: Variant): Layers {
  if (variant.version === undefined) return { agent, variant }

  const version = versions?.find(({ number }) => number === variant.version)
  if (!version) throw new Error(`There is no version ${variant.version}.`)

  return withPrompts({ agent, variant }, version)
}

function withPrompts({ agent, variant }: Layers, prompts: Prompts): Layers {
  const own = { ...prompts.variantAgent, ...modelIn(variant.agent) }

  return {
    agent: { ...prompts.agent, ...modelIn(agent), ...simulateIn(agent) },
    variant: { ...variant, agent: unlessEmpty(own), replace: prompts.replace },
  }
}

function promptsIn({ agent, variant }: Layers): Prompts {
  const { simulate: _, ...shared } = agent

  return {
    agent: withoutModel(shared),
    variantAgent: unlessEmpty(withoutModel(variant.agent ?? {})),
    replace: variant.replace,
  }
}

/** The version that a column shows. One that was edited since it last ran has none. */
export function versionOf(experiment: Versioned, variant: Variant): Version | undefined {
  const { versions = [] } = experiment
  if (variant.version !== undefined)
    return versions.find(({ number }) => number === variant.version)

  const { agent, variantAgent, replace } = promptsIn({ agent: experiment.agent, variant })
  return versions.find((kept) =>
    dequal([kept.agent, kept.variantAgent, kept.replace], [agent, variantAgent, replace]),
  )
}

/** The versions, with a new one for each column whose prompts have no number yet. */
export function numbered(experiment: Versioned, variants = variantsOf(experiment)): Version[] {
  const versions = [...(experiment.versions ?? [])]

  for (const variant of variants) {
    if (variant.version !== undefined || versionOf({ ...experiment, versions }, variant)) continue

    const number = Math.max(0, ...versions.map((version) => version.number)) + 1
    versions.push({ number, ...promptsIn({ agent: experiment.agent, variant }) })
  }
  return versions
}

/** Puts a version back in the editor, for the column at `place`. What stood there is numbered first, so it is not lost. */
export function restored(experiment: Versioned, place: number, version: Version): Versioned {
  const variants = variantsOf(experiment)
  const { version: _, ...column } = variants[place] ?? { name: 'baseline' }
  const { agent, variant } = withPrompts({ agent: experiment.agent, variant: column }, version)

  return { agent, variants: variants.with(place, variant), versions: numbered(experiment) }
}

/** For a file that is given to others: the prompts that were only tried on the way stay behind. */
export function withNamedVersions<T extends Versioned>(experiment: T): T {
  const named = experiment.versions?.filter(({ number }) =>
    experiment.variants.some(({ version }) => version === number),
  )
  return { ...experiment, versions: named?.length ? named : undefined }
}

/** A version that a column shows must stay. So must the latest, or its number would be given again. */
export function isRemovable(experiment: Versioned, number: number): boolean {
  const isShown = variantsOf(experiment).some(
    (variant) => versionOf(experiment, variant)?.number === number,
  )
  return !isShown && (experiment.versions ?? []).some((version) => version.number > number)
}

function modelIn({ model }: Settings = {}): Settings {
  return model === undefined ? {} : { model }
}

/** Like the model, this switch is no part of a version, and holds for all. */
function simulateIn({ simulate }: Settings): Settings {
  return simulate === undefined ? {} : { simulate }
}

function withoutModel({ model, ...others }: Settings): Settings {
  return others
}

function unlessEmpty(settings: Settings): Settings | undefined {
  return Object.keys(settings).length > 0 ? settings : undefined
}
