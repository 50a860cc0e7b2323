import type { Plugin } from '../agent/plugin'
import { compactionPlugin } from './compaction'
import { limitsPlugin } from './limits'
import { planPlugin } from './plan'
import { retryPlugin } from './retry'
import { roundsPlugin } from './rounds'
import { simulatePlugin } from './simulate'
import { stallPlugin } from './stall'
import { hookListPlugin } from './user-hooks/state'

/** The one list of built-in plugins. They are asked for their next action in this order. */
const PLUGINS = [
  limitsPlugin,
  stallPlugin,
  compactionPlugin,
  planPlugin,
  roundsPlugin,
  retryPlugin,
  simulatePlugin,
  hookListPlugin,
] as const

/** One type with the settings of every plugin in a list. */
type SettingsOf<List> = List extends readonly [{ settings: infer First }, ...infer Rest]
  ? First & SettingsOf<Rest>
  : unknown

export const builtInPlugins: readonly Plugin[] = PLUGINS

/** The keys that plugins add to an agent file. */
export const pluginSettings: SettingsOf<typeof PLUGINS> = Object.assign(
  {},
  ...PLUGINS.map(({ settings }) => settings),
)
