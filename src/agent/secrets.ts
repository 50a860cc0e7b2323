import * as z from 'zod'
import { stringifyJson } from '../lib/json'
import { type Access, keyName } from './access'

/** A shorter secret is a placeholder, such as `x`, and would match ordinary words. */
const MIN_SECRET_CHARS = 6
const REFERENCE = /\{\{ *secret\.([\w-]+) *\}\}/g
const CREDENTIAL =
  /^(?!.*(limit|count|idempotency))(.*[-_])?(authorization|cookie|(api)?key|token|secret|password)$/i

/** The secrets that a template refers to, as `{{secret.NAME}}`. */
export function secretNames(template: unknown): string[] {
  const references = stringifyJson(template ?? '').matchAll(REFERENCE)
  return [...new Set(Array.from(references, ([, name = '']) => name))]
}

/** A field that holds a credential must refer to it, since the agent is logged and exported. */
export function writtenSecret(fields: Iterable<readonly [string, string]>): string | undefined {
  const name = [...fields].find(
    ([key, value]) => CREDENTIAL.test(key) && !value.includes('{{'),
  )?.[0]
  return name && `"${name}" would put a secret in the log. Write {{secret.NAME}} in its place`
}

export const headersSchema = z
  .record(z.string().regex(/^[\w!#$%&'*+.^`|~-]+$/), z.string(), {
    error: ({ code }) => (code === 'invalid_key' ? 'Not a header name' : undefined),
  })
  .check(({ value, issues }) => {
    const message = writtenSecret(Object.entries(value))
    if (message) issues.push({ code: 'custom', input: value, message })
  })

/** A secret as it is, and as it stands in JSON, in a form and in a URL. */
export function encodingsOf(secret: string): string[] {
  const inJson = JSON.stringify(secret).slice(1, -1)
  const inForm = String(new URLSearchParams({ '': secret })).slice(1)
  const inUrl = encodeURIComponent(secret.toWellFormed())

  return [...new Set([secret, inJson, inJson.replaceAll('/', '\\/'), inForm, inUrl])]
}

/** The secrets of one request, which all go to one origin. */
export class Secrets {
  readonly #used = new Map<string, string>()

  constructor(
    private readonly access: Access,
    private readonly origin: string,
  ) {}

  get areUsed(): boolean {
    return this.#used.size > 0
  }

  key(slot?: number): string | undefined {
    const key = this.access.secret(this.origin, keyName(slot))
    if (key) this.#used.set(key, '[key]')
    return key
  }

  named(name: string): string {
    const value = this.access.secret(this.origin, name)
    if (!value) throw new Error(`The secret ${name} has no value for ${this.origin}.`)

    this.#used.set(value, `[secret ${name}]`)
    return value
  }

  fill(headers: Readonly<Record<string, string>> = {}): Record<string, string> {
    const filled = Object.entries(headers).map(([name, template]) => [
      name.toLowerCase(),
      template.replace(REFERENCE, (_, secret: string) => this.named(secret)),
    ])
    return Object.fromEntries(filled)
  }

  /** Takes the secrets that were sent out of a server's reply, in each encoding that it may echo them in. */
  scrub(text: string): string {
    let safe = text

    for (const [secret, mask] of this.#used) {
      if (secret.length < MIN_SECRET_CHARS) continue

      for (const echo of encodingsOf(secret)) safe = safe.replaceAll(echo, mask)
    }
    return safe
  }
}
