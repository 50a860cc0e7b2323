import * as z from 'zod'
import { defineSettings, defineSlice } from '../../agent/slice'
import { namedListSchema } from '../../lib/named-list'
import type { DataOf } from '../../log/events'
import { textOf } from '../../log/message'
import { jsonObjectSchema } from '../../log/request'

const PREFIX = 'hook:'

export const hookEntrySchema = z.strictObject({
  name: z.string().trim().min(1, 'Give it a name').max(64),
  code: z.string(),
  enabled: z.boolean().optional(),
})

export type HookEntry = z.infer<typeof hookEntrySchema>

/** The `hooks` of an agent file. */
export const hooksSchema = namedListSchema(hookEntrySchema)
export const hookEntriesOf = defineSettings('hooks', hooksSchema)

const origin = z.object({ plugin: z.string(), hook: z.string() })

export const userHookEvents = {
  'hook/memory': z.object({ plugin: z.string(), memory: jsonObjectSchema }),
  'hook/console': origin.extend({ lines: z.array(z.string()) }),
  'hook/error': origin.extend({ message: z.string(), line: z.int().optional() }),
}

declare module '../../log/events' {
  interface EventData extends DataOf<typeof userHookEvents> {}
}

/** A user's hook is a plugin, with a name that no built-in one can have. */
export function pluginNameOf({ name }: Pick<HookEntry, 'name'>): string {
  return PREFIX + name
}

export function isUserHook(plugin: string): boolean {
  return plugin.startsWith(PREFIX)
}

interface HooksState {
  memories: Map<string, Record<string, unknown>>
  startedAt: number | undefined
  /** Counts actions, which unlike events are the same in a run, its forks and its replay. */
  actions: number
  /** Turns since the user or a round last asked for one. */
  unaskedTurns: number
  reply: string
}

export const hooksSlice = defineSlice<HooksState>(
  () => ({ memories: new Map(), startedAt: undefined, actions: 0, unaskedTurns: 0, reply: '' }),
  (slice, { type, data, time, end }) => {
    slice.startedAt ??= time
    if (end) slice.actions++

    if (type === 'hook/memory') slice.memories.set(data.plugin, data.memory)
    if (type === 'assistant/message') slice.reply = textOf(data.message.content)
    if (type === 'turn/start') slice.unaskedTurns++
    if (type === 'inbox/add' && !isUserHook(data.message.source.plugin ?? ''))
      slice.unaskedTurns = 0
  },
)
