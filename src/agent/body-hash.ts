import { sha256 } from '@noble/hashes/sha2.js'
import { hex } from '@scure/base'
import type { Body } from './provider'

type Hash = ReturnType<typeof sha256.create>

/** Hashes one body after another. A body mostly begins with the parts of the last one, so only its new parts are hashed. */
export class BodyHasher {
  #last: Body = []
  /** The state after each part of the last body. */
  readonly #after: Hash[] = []

  /** The SHA-256 of the body's bytes, in hex. */
  hash(body: Body): string {
    const differs = body.findIndex((part, index) => !isSame(part, this.#last[index]))
    const shared = differs < 0 ? body.length : differs
    const hash = this.#after[shared - 1]?.clone() ?? sha256.create()

    this.#last = body
    this.#after.length = shared
    for (const part of body.slice(shared)) this.#after.push(hash.update(part).clone())
    return hex.encode(hash.digest())
  }
}

function isSame(a: Uint8Array, b: Uint8Array | undefined): boolean {
  if (a === b) return true
  if (a.length !== b?.length) return false

  const isOneView = a.buffer === b.buffer && a.byteOffset === b.byteOffset
  return isOneView || a.every((byte, index) => byte === b[index])
}
