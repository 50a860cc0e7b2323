import { sha256 } from '@noble/hashes/sha2.js'
import { hex } from '@scure/base'

const utf8 = new TextEncoder()

type Part = string | Uint8Array
type Hash = ReturnType<typeof sha256.create>

/** A short name for some content. */
export function digest(...parts: Part[]): string {
  return nameOf(hashOf(parts))
}

/** As `digest`, and several times faster, for work that hashes all of a log and can wait. */
export async function platformDigest(text: string): Promise<string> {
  return shortName(new Uint8Array(await crypto.subtle.digest('SHA-256', utf8.encode(text))))
}

/** Reads a long beginning once. The function returned gives the digest of that and any ending. */
export function digestAfter(beginning: Iterable<Part>): (ending: string) => string {
  const hash = hashOf(beginning)
  return (ending) => nameOf(hash.clone().update(utf8.encode(ending)))
}

function hashOf(parts: Iterable<Part>): Hash {
  const hash = sha256.create()

  for (const part of parts) hash.update(typeof part === 'string' ? utf8.encode(part) : part)
  return hash
}

function nameOf(hash: Hash): string {
  return shortName(hash.digest())
}

function shortName(bytes: Uint8Array): string {
  return hex.encode(bytes).slice(0, 24)
}
