import * as z from 'zod'
import { pluginEvents } from '../debugger/standard-plugins'
import { firstIssue } from '../lib/errors'
import { type ChunkEvent, chunkRunSchema, chunkSchema } from '../log/chunks'
import { coreEvents, type EventSchemas, envelopeSchema } from '../log/events'
import type { Entry } from '../log/log'
import { agentSchema } from './agent-file'

const anyAgentSchema = agentSchema.loose()

export const eventSchemas: EventSchemas = {
  ...coreEvents,
  ...Object.fromEntries(Array.from(pluginEvents, ([type, { schema }]) => [type, schema])),
  'assistant/chunk': chunkSchema,
  // Both the core and the plugins must be able to read it.
  'session/config': coreEvents['session/config'].check(checkSettings),
}

const dataSchemas = new Map(Object.entries(eventSchemas))

const eventSchema = envelopeSchema.extend({ data: z.looseObject({}) })

function checkSettings({ value, issues }: z.core.ParsePayload<{ changes: unknown }>): void {
  const { error } = anyAgentSchema.safeParse(value.changes)
  if (error) issues.push({ code: 'custom', input: value, message: firstIssue(error) })
}

/**
 * Checks an event from a file or from storage without copying it, so that it exports unchanged.
 * An event of an unknown type passes: folds ignore it, and the Events panel shows it.
 */
export function assertEntry(value: unknown): asserts value is Entry | ChunkEvent {
  const isRun = value instanceof Object && 'type' in value && value.type === 'assistant/chunks'
  const error = isRun ? chunkRunSchema.safeParse(value).error : eventError(value)
  if (error) throw new Error(firstIssue(error))
}

function eventError(value: unknown): z.ZodError | undefined {
  const { data: event, error } = eventSchema.safeParse(value)
  return error ?? dataSchemas.get(event.type)?.safeParse(event.data).error
}

export function isDraft(value: unknown): boolean {
  return value instanceof Object && !eventError({ seq: 0, time: 0, ...value })
}
