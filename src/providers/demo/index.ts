import type { Host } from '../../agent/plugin'
import { type ModelRequest, type Provider, ProviderError } from '../../agent/provider'
import { joinBytes } from '../../lib/bytes'
import { chunksOf } from '../../log/chunks'
import { fail } from '../errors'
import { wireFormats } from '../wire-formats'
import { replyTo, scriptFor, turnOf } from './reply'

const FIRST_CHUNK_MS = 140
const CHUNK_MS = 12
const BYTES_A_TOKEN = 4

/** A scripted stand-in for a model. It streams, counts tokens and has a context window. */
export function demoProvider(sleep: Host['sleep']): Provider {
  let refused = 0

  const isRateLimited = (request: ModelRequest): boolean => {
    const opensTurn = request.purpose === 'main' && turnOf(request).length === 1
    refused = opensTurn && refused < (scriptFor(request)?.rateLimits ?? 0) ? refused + 1 : 0
    return refused > 0
  }

  return {
    ...wireFormats.demo,

    async stream({ request, body, signal, emit }) {
      await sleep(FIRST_CHUNK_MS, signal)

      const inputTokens = Math.ceil(joinBytes(body).length / BYTES_A_TOKEN)
      const window = Number(request.config.params.n_ctx ?? Infinity)
      if (inputTokens > window) {
        const counts = `${inputTokens} tokens do not fit in its context window of ${window}`
        throw fail('overflow', `The scripted demo model refused the request: ${counts}.`)
      }

      if (isRateLimited(request)) {
        const message = 'The scripted demo model is acting out a rate limit.'
        throw new ProviderError({ kind: 'rate-limit', message, status: 429, retryAfterMs: 3000 })
      }

      const chunks = chunksOf(replyTo(request), toPieces)
      for (const chunk of chunks) {
        emit([chunk])
        await sleep(CHUNK_MS, signal)
      }
      return { finish: 'stop', usage: { inputTokens, outputTokens: chunks.length } }
    },
  }
}

function toPieces(text: string): string[] {
  return text.match(/\s*\S{1,8}|\s+/gu) ?? []
}
