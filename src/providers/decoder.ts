import * as z from 'zod'
import type { StreamEnd } from '../agent/provider'
import { tryJson } from '../lib/json'
import type { Chunk } from '../log/chunks'
import type { Failure } from '../log/request'
import { fail } from './errors'

/** Turns one wire format's events into chunks. Pure but for its own running state. */
export interface Decoder {
  /** The end marker has come, and nothing more need be read. */
  readonly done: boolean
  /** Adds to `chunks` what one event's data holds. Throws the error that an event reports. */
  read(data: string, chunks: Chunk[]): void
  /** Adds to `chunks` any text that was held back, and gives how the reply ended, if the stream said so. */
  close(chunks: Chunk[]): StreamEnd | undefined
}

/** Sums of token counts under this limit stay finite, as JSON needs them to. */
const MAX_COUNT = 1e15

/** Any field of an event may be absent or null. */
export const text = z.string().nullish()
export const count = z.number().gt(-MAX_COUNT).lt(MAX_COUNT).nullish()
export const place = z.int().nullish()

export function readEvent<T>(schema: z.ZodType<T>, data: string): T {
  const event = schema.safeParse(tryJson(data))
  if (event.success) return event.data
  throw fail('server', `The server sent an unreadable event: ${data}`)
}

const CUT_OFF = ['length', 'model_length', 'max_tokens', 'max_output_tokens']

/** Reasons, in any format, after which what has streamed is not a reply. */
const FAILED = new Map<string, readonly [Failure['kind'], string]>([
  ['model_context_window_exceeded', ['overflow', "The reply filled the model's context window."]],
  ['content_filter', ['bad-request', "The provider's content filter stopped the reply."]],
  ['refusal', ['bad-request', 'The model refused to go on.']],
  ['schema_enforcement_failed', ['server', 'The provider could not keep the reply to the schema.']],
  ['insufficient_system_resource', ['server', 'The provider ran out of capacity in mid-reply.']],
  ['error', ['server', 'The provider ended the reply with an error.']],
])

export function finishOf(reason = 'stop'): StreamEnd['finish'] {
  const failed = FAILED.get(reason)
  if (failed) throw fail(failed[0], `${failed[1]} (${reason})`)
  return CUT_OFF.includes(reason) ? 'length' : 'stop'
}
