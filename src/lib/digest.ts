import { sha256 } from '@noble/hashes/sha2.js'
import { hex } from '@scure/base'

const utf8 = new TextEncoder()

/** A short name for some content. */
export function digest(...parts: (string | Uint8Array)[]): string {
  const hash = sha256.create()
  for (const part of parts) hash.update(typeof part === 'string' ? utf8.encode(part) : part)
  return hex.encode(hash.digest()).slice(0, 24)
}
