import * as z from 'zod'
import type { Plugin } from '../../agent/plugin'
import { defineEvent } from '../../agent/plugin-events'
import { defineSettings, defineSlice } from '../../agent/slice'
import { stringifyJson } from '../../lib/json'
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

const userHookEvents = {
  'hook/memory': defineEvent({
    schema: z.object({ plugin: z.string(), memory: jsonObjectSchema }),
    describe: ({ plugin, memory }) => `${plugin} remembers ${stringifyJson(memory)}`,
  }),
  'hook/console': defineEvent({
    schema: origin.extend({ lines: z.array(z.string()) }),
    describe: ({ plugin, lines }) => `${plugin} printed: ${lines.join('\n')}`,
  }),
  'hook/error': defineEvent({
    schema: origin.extend({ message: z.string(), line: z.int().optional() }),
    describe: ({ plugin, hook, message }) => `${plugin} failed in ${hook}: ${message}`,
  }),
}

declare module '../../log/events' {
  interface EventData extends DataOf<typeof userHookEvents> {}
}

/** The events and the setting of users' hooks, which any reader of a log must know. `userHooksPlugin` runs them, in the sandbox. */
export const hookListPlugin = {
  name: 'hook list',
  events: userHookEvents,
  settings: { hooks: hooksSchema },
} satisfies Plugin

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
