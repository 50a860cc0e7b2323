import { sha256 } from '@noble/hashes/sha2.js'
import { hex } from '@scure/base'

const utf8 = new TextEncoder()

type Part = string | Uint8Array
type Hash = ReturnType<typeof sha256.create>

/** A short name for some content. */
export function digest(...parts: Part[]): string {
  return nameOf(hashOf(parts))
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
  return hex.encode(hash.digest()).slice(0, 24)
}
