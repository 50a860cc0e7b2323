import type { ProviderError } from '../agent/provider'
import { fail } from './errors'

/** A response's bytes. It stops at the first read that passes `limit`. */
export async function readUpTo({ body }: Response, limit: number): Promise<Uint8Array> {
  const parts: Uint8Array<ArrayBuffer>[] = []
  const reader = body?.getReader()

  for (let size = 0; reader && size <= limit; ) {
    const { value } = await reader.read()
    if (!value) break

    parts.push(value)
    size += value.length
  }

  await reader?.cancel()
  return new Uint8Array(await new Blob(parts).arrayBuffer())
}

/** The longest real replies are under a tenth of these limits. */
export const MAX_EVENT_BYTES = 30_000_000
export const MAX_STREAM_BYTES = 400_000_000

export function tooLong(what: string, limit: number): ProviderError {
  return fail('bad-request', `${what} is over the limit of ${limit / 1e6} MB.`)
}

/** A reply or an error that comes in one piece. It is empty if the connection drops. */
export async function readWhole(response: Response): Promise<string> {
  const bytes = await readUpTo(response, MAX_EVENT_BYTES).catch(() => new Uint8Array())
  if (bytes.length > MAX_EVENT_BYTES) throw tooLong('The reply', MAX_EVENT_BYTES)
  return new TextDecoder().decode(bytes)
}
