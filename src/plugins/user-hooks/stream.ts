import * as z from 'zod'
import type { Listeners } from '../../agent/hooks'
import { ProviderError, type StreamEnd } from '../../agent/provider'
import { canonicalJson } from '../../lib/json'
import { assembleChunks, type Chunk, chunksOf } from '../../log/chunks'
import { failureSchema, usageSchema } from '../../log/request'
import { CodeError } from '../../sandbox/program'
import { textOrContentSchema } from './shapes'
import { checked, type UserHook } from './user-hook'

const optionsSchema = z.object({ buffer: z.boolean().optional() }).catch({})

const replySchema = z.object({
  content: textOrContentSchema.optional(),
  finish: z.enum(['stop', 'length', 'paused']).default('stop'),
  usage: usageSchema.optional(),
  error: failureSchema.optional(),
})

interface Streamed {
  readonly chunks: Chunk[]
  readonly isBuffered: boolean
  readonly end: Promise<StreamEnd>
}

/** User code sees a whole reply, never a chunk: a trip to the sandbox for each chunk would be too slow. */
export function streamListener(hook: UserHook): Required<Listeners>['llm/stream'] {
  return async ({ request, emit }, next, agent) => {
    if (!(await hook.has('llm/stream'))) return next()
    let streamed: Streamed | undefined

    const { value } = await hook.call('llm/stream', request, agent, async (options) => {
      if (streamed)
        throw new CodeError('next() can be called once. To retry, use agent/request-error.')

      const chunks: Chunk[] = []
      const isBuffered = optionsSchema.parse(options).buffer ?? false
      const end = next({
        request,
        emit(more) {
          for (const chunk of more) chunks.push(chunk)
          if (!isBuffered) emit(more)
        },
      })

      streamed = { chunks, isBuffered, end }
      return { ...(await end), content: assembleChunks(chunks) }
    })

    if (!value && !streamed) return undefined
    const { content, error, ...end } = checked(
      replySchema,
      value ?? (await streamed?.end),
      'It returned',
    )
    const record = (field: string): void =>
      agent.note({
        type: 'hook/change',
        data: { plugin: hook.name, hook: 'llm/stream', fields: [field] },
      })

    if (error) {
      record('error')
      throw new ProviderError(error)
    }

    const real = streamed?.chunks ?? []
    const isChanged = content && canonicalJson(content) !== canonicalJson(assembleChunks(real))

    if (real.length === 0 || streamed?.isBuffered) emit(isChanged ? chunksOf(content) : real)
    else if (isChanged)
      throw new CodeError('The reply has streamed. To change it, call next({ buffer: true }).')

    if (isChanged) record('content')
    return end
  }
}
