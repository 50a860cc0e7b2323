import { isRecord } from '../lib/json'
import { mapParts } from '../lib/map-parts'
import { withScheme } from '../providers/base-url'
import { replaceCredentials } from '../tools/http/credentials'

/** A credential that is written out in the body of an HTTP tool. */
export interface BodySecret {
  readonly tool: string
  readonly origin: string
  readonly field: string
  readonly value: string
}

/**
 * Puts a slot in place of each credential in the HTTP tools that a value holds. `keep` takes one,
 * and gives its name as a secret. The schema of a tool cannot refuse them, since logs hold some.
 */
export function withSecretSlots<T>(given: T, keep: (secret: BodySecret) => string): T
export function withSecretSlots(given: unknown, keep: (secret: BodySecret) => string): unknown {
  if (!isRecord(given) || given.kind !== 'http')
    return mapParts(given, (part) => withSecretSlots(part, keep))

  const url = withScheme(String(given.url))
  if (!URL.canParse(url)) return given

  const place = { tool: String(given.name), origin: new URL(url).origin }
  const body = replaceCredentials(
    given.body,
    (field, value) => `{{secret.${keep({ ...place, field, value })}}}`,
  )
  return body === given.body ? given : { ...given, body }
}

/** Why a value cannot be logged, if one of its HTTP tools has a credential in its body. */
export function writtenBodySecret(given: unknown): string | undefined {
  const found: BodySecret[] = []
  withSecretSlots(given, (secret) => String(found.push(secret)))

  const [first] = found
  return (
    first &&
    `"${first.field}" in the body of ${first.tool} would put a secret in the log. Write {{secret.NAME}} in its place`
  )
}
