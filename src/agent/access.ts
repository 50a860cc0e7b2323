/** The secrets and permissions that the user has given. They are never read from a log, which anyone could have written. */
export interface Access {
  /** The API key of an origin, or with `name` one of its named secrets. */
  secret(origin: string, name?: string): string | undefined
  /** Each `name` under which an origin may have a key or a secret. */
  secretNames(origin: string): (string | undefined)[]
  /** Throws unless the user has seen and enabled this code or address. */
  assertEnabled(text: string): void
}

const KEY_PREFIX = 'key '

/** The name of an origin's second or later API key. With its space, no `{{secret.NAME}}` can ask for it. */
export function keyName(slot: number | undefined): string | undefined {
  return slot === undefined ? undefined : KEY_PREFIX + slot
}

export function isKeyName(name: string | undefined): boolean {
  return name === undefined || name.startsWith(KEY_PREFIX)
}
