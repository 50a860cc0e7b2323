import { sha256 } from '@noble/hashes/sha2.js'
import { base64 } from '@scure/base'
import { keyName } from '../agent/access'
import { originOf } from '../providers/base-url'

/** What the user of the app has entered and enabled. It is kept apart from every log and file. */
export interface Grants {
  /** By `secretKey`. */
  readonly secrets: ReadonlyMap<string, string>
  /** The fingerprints of the code and addresses that may be used. */
  readonly enabled: ReadonlySet<string>
}

/** What a key or a secret is kept under. */
export interface SecretPlace {
  readonly origin: string
  readonly name?: string
}

export function keyPlaceOf(endpoint: { baseUrl: string; keySlot?: number }): SecretPlace {
  return { origin: originOf(endpoint.baseUrl), name: keyName(endpoint.keySlot) }
}

export function secretKey(origin: string, name?: string): string {
  return name === undefined ? origin : `${origin} ${name}`
}

/** The names under which an origin may have a key or a secret. */
export function namesUnder(origin: string, { secrets }: Grants): (string | undefined)[] {
  const start = secretKey(origin, '')
  const keys = [...secrets.keys()].filter((key) => key.startsWith(start))
  return [undefined, ...keys.map((key) => key.slice(start.length))]
}

export function fingerprint(text: string): string {
  return base64.encode(sha256(new TextEncoder().encode(text)))
}
