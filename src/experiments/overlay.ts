import { type AgentFile, agentSchema, configure, withoutPresets } from '../formats/agent-file'
import type { Variant } from '../formats/experiment-file'
import { parseJson, sameJson, stringifyJson } from '../lib/json'
import type { Draft } from '../log/events'
import { jsonObjectSchema } from '../log/request'

/** Some of an agent file's settings, as written. */
export type Settings = Record<string, unknown>

const DEFAULTS: Settings = agentSchema.parse({})

function objectIn(value: unknown): Settings | undefined {
  return jsonObjectSchema.safeParse(value).data
}

/** Objects are merged a level deep, and a model's parameters too. Lists and texts are replaced, and `null` takes a field away. */
export function layOver(base: Settings, over: Settings = {}): Settings {
  const laid = Object.entries(over).map(([key, value]) => {
    const [old, given] = [objectIn(base[key]), objectIn(value)]
    if (!old || !given) return [key, value]
    return [key, key === 'model' || key === 'sideModel' ? layModel(old, given) : merge(old, given)]
  })
  return { ...base, ...Object.fromEntries(laid) }
}

/** A `null` with no value under it stays, since as a parameter it removes a field from the body. */
function merge(base: Settings, over: Settings): Settings {
  const merged = Object.entries({ ...base, ...over })
  return Object.fromEntries(
    merged.filter(([key]) => over[key] !== null || (base[key] ?? null) === null),
  )
}

/** What belongs to one model or server stays behind when another is named. */
function layModel(base: Settings, over: Settings): Settings {
  const changes = (key: string): boolean => key in over && over[key] !== base[key]
  const isMoved =
    changes('baseUrl') || changes('preset') || over.api === 'demo' || base.api === 'demo'
  const left = [
    ...(isMoved || changes('id') ? ['price', 'contextWindow'] : []),
    ...(isMoved && (over.baseUrl ?? over.preset ?? over.api ?? over.id)
      ? ['api', 'preset', 'baseUrl', 'keySlot', 'headers', 'quirks']
      : []),
    ...(over.api === 'demo' ? ['id'] : []),
  ]
  const kept = Object.entries(base).filter(([key]) => !left.includes(key))
  // Every field of a model may be absent, so `null` is never a value here.
  const laid = Object.entries({ ...Object.fromEntries(kept), ...over })

  return {
    ...Object.fromEntries(laid.filter(([, value]) => value !== null)),
    params: merge(objectIn(base.params) ?? {}, objectIn(over.params) ?? {}),
  }
}

/** `over`, with a `null` for each field that would otherwise show through from `base`. */
export function replacing(base: Settings, over: Settings): Settings {
  const written = objectIn(parseJson(stringifyJson(over))) ?? {}
  const laid = layOver(base, written)

  const hiding = (own: unknown, merged: unknown): unknown => {
    const [given, all] = [objectIn(own), objectIn(merged)]
    if (!given || !all) return own

    const fields = Object.entries(all)
      .filter(([, value]) => value !== undefined)
      .map(([key, value]) => [key, Object.hasOwn(given, key) ? hiding(given[key], value) : null])
    return Object.fromEntries(fields)
  }
  return Object.fromEntries(
    Object.entries(written).map(([key, value]) => [key, hiding(value, laid[key])]),
  )
}

/** The settings that make an agent of `base`, or by default of a blank one. */
export function settingsOf(agent: AgentFile, base?: AgentFile): Settings {
  const { name, description, example, history, ...settings } = withoutPresets(agent)
  const old: Settings = base ? withoutPresets(base) : DEFAULTS
  const changed = Object.entries(settings)
    .filter(([key, value]) => !sameJson(value ?? null, old[key] ?? null))
    .map(([key, value]) => [key, value ?? null])

  return replacing(base ? old : {}, Object.fromEntries(changed))
}

/** Only what differs is set, since setting `files` again would undo what the run has written. */
export function changesTo(recorded: AgentFile, agent: AgentFile): Draft[] {
  const old = new Map(Object.entries(recorded))
  const changed = Object.entries(agent).filter(([key, value]) => !sameJson(value, old.get(key)))

  return changed.length > 0 ? [configure(Object.fromEntries(changed))] : []
}

/** The settings that a variant's edits make. */
export function editedSettings({ edits = [] }: Variant): Settings {
  const changes = edits.flatMap(({ type, data }) => (type === 'session/config' ? data.changes : []))
  return Object.assign({}, ...changes)
}
