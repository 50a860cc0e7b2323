import type { Plugin } from '../agent/plugin'
import { compactionPlugin } from './compaction'
import { compactionSchema } from './compaction/settings'
import { compactionEvents } from './compaction/state'
import { limitsPlugin, limitsSchema } from './limits'
import { planPlugin } from './plan'
import { planEvents } from './plan/events'
import { planSchema, strategySchema } from './plan/settings'
import { retryPlugin, retrySchema } from './retry'
import { roundsPlugin } from './rounds'
import { roundsSchema } from './rounds/settings'
import { roundsEvents } from './rounds/state'
import { stallEvents, stallPlugin, stallSchema } from './stall'
import { userHookEvents } from './user-hooks/state'

/** In the order in which they are asked what they owe. */
export const builtInPlugins: readonly Plugin[] = [
  limitsPlugin,
  stallPlugin,
  compactionPlugin,
  planPlugin,
  roundsPlugin,
  retryPlugin,
]

/** The keys that plugins add to an agent file. */
export const pluginSettings = {
  strategy: strategySchema,
  limits: limitsSchema,
  retry: retrySchema,
  plan: planSchema,
  stall: stallSchema,
  compaction: compactionSchema,
  rounds: roundsSchema,
}

export const pluginEvents = {
  ...planEvents,
  ...stallEvents,
  ...compactionEvents,
  ...roundsEvents,
  ...userHookEvents,
}
