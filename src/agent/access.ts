/** The secrets and permissions that the user has given. They are never read from a log, which anyone could have written. */
export interface Access {
  /** The API key of an origin, or with `name` one of its named secrets. */
  secret(origin: string, name?: string): string | undefined
  /** Throws unless the user has seen and enabled this code or address. */
  assertEnabled(text: string): void
}
