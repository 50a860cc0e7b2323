import { type AgentFile, agentSchema, withoutPresets } from '../formats/agent-file'
import { sameJson } from '../lib/json'
import { jsonObjectSchema } from '../log/request'

/** Some of an agent file's settings, as written. */
export type Settings = Record<string, unknown>

const DEFAULTS: Settings = agentSchema.parse({})

function objectIn(value: unknown): Settings | undefined {
  return jsonObjectSchema.safeParse(value).data
}

/** Objects are merged a level deep, and a model's parameters too. Lists and texts are replaced. */
export function layOver(base: Settings, over: Settings = {}): Settings {
  const laid = Object.entries(over).map(([key, value]) => {
    const [old, given] = [objectIn(base[key]), objectIn(value)]
    if (!old || !given) return [key, value]
    return [
      key,
      key === 'model' || key === 'sideModel' ? layModel(old, given) : { ...old, ...given },
    ]
  })
  return { ...base, ...Object.fromEntries(laid) }
}

/** What belongs to one model or server stays behind when another is named. */
function layModel(base: Settings, over: Settings): Settings {
  const changes = (key: string): boolean => key in over && over[key] !== base[key]
  const isMoved =
    changes('baseUrl') || changes('preset') || over.api === 'demo' || base.api === 'demo'
  const left = [
    ...(isMoved || changes('id') ? ['price', 'contextWindow'] : []),
    ...(isMoved && (over.baseUrl ?? over.preset ?? over.api ?? over.id)
      ? ['api', 'preset', 'baseUrl', 'headers', 'quirks']
      : []),
    ...(over.api === 'demo' ? ['id'] : []),
  ]
  const kept = Object.entries(base).filter(([key]) => !left.includes(key))

  return {
    ...Object.fromEntries(kept),
    ...over,
    params: { ...objectIn(base.params), ...objectIn(over.params) },
  }
}

/** The settings in which an agent differs from `base`, or by default from a blank one. */
export function settingsOf(agent: AgentFile, base?: AgentFile): Settings {
  const { name, description, example, history, ...settings } = withoutPresets(agent)
  const old: Settings = base ? withoutPresets(base) : DEFAULTS
  const changed = Object.entries(settings).filter(([key, value]) => !sameJson(value, old[key]))

  return JSON.parse(JSON.stringify(Object.fromEntries(changed)))
}
