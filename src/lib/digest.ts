import { sha256 } from '@noble/hashes/sha2.js'
import { hex } from '@scure/base'

const utf8 = new TextEncoder()

type Part = string | Uint8Array

/** A short name for some content. */
export function digest(...parts: Part[]): string {
  return digestAfter(parts)('')
}

/** Reads a long beginning once. The function returned gives the digest of that and any ending. */
export function digestAfter(beginning: Iterable<Part>): (ending: string) => string {
  const hash = sha256.create()

  for (const part of beginning) hash.update(typeof part === 'string' ? utf8.encode(part) : part)
  return (ending) => hex.encode(hash.clone().update(utf8.encode(ending)).digest()).slice(0, 24)
}
