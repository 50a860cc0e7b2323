import * as z from 'zod'
import { anyOf } from '../lib/any-of'
import { stringifyJson } from '../lib/json'
import { type Access, isKeyName, keyName } from './access'

/** A shorter secret would match parts of ordinary words, so it is masked only as a whole word. */
const MIN_PART_CHARS = 6
const MIN_WORD_CHARS = 4
const WORD = /[\p{L}\d]/u
const KEY_MASK = '[key]'
/** What local servers' manuals give as the key. Masking one would garble the server's name in its errors. */
const PUBLISHED_KEYS = ['ollama', 'lm-studio']
const REFERENCE = /\{\{ *secret\.([\w-]+) *\}\}/g
const CREDENTIAL =
  /^(?!.*(limit|count|idempotency))(.*[-_])?(authorization|cookie|(api)?key|token|secret|password)$/i
/** Such as `Helicone-Auth`. An agent may still write such a field out, since `auth` often names only a method. */
const GATEWAY_CREDENTIAL = /(^|[-_])auth$/i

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

/** The secrets among some headers or URL parameters, each without its scheme, such as `Bearer`. */
export function credentialsIn(fields: Iterable<readonly [string, string]>): string[] {
  return [...fields].flatMap(([name, value]) =>
    CREDENTIAL.test(name) || GATEWAY_CREDENTIAL.test(name) ? value.replace(/^\w+ +/, '') : [],
  )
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

/** A placeholder, such as `ollama` or `not-needed`, is no secret, and would match ordinary words. */
export function isPlaceholder(key: string): boolean {
  const isMixed = /\d/.test(key) && /[a-z]/i.test(key)
  return key.length < (isMixed ? 8 : 12)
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
    if (key) this.#used.set(key, KEY_MASK)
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

  /** Takes the origin's secrets out of its reply, in each encoding. Another request may have sent them. */
  scrub(text: string): string {
    const masks = new Map<string, string>()

    for (const [secret, mask] of [...this.#held(), ...this.#used]) {
      const least = mask === KEY_MASK ? MIN_PART_CHARS : MIN_WORD_CHARS
      if (secret.length < least || PUBLISHED_KEYS.includes(secret)) continue

      for (const echo of encodingsOf(secret)) masks.set(echo, mask)
    }
    if (masks.size === 0) return text

    return text.replace(new RegExp(anyOf(masks.keys()), 'g'), (echo, at: number) => {
      const isInWord = WORD.test(text.charAt(at - 1) + text.charAt(at + echo.length))
      return echo.length < MIN_PART_CHARS && isInWord ? echo : (masks.get(echo) ?? echo)
    })
  }

  /** Each of the origin's secrets, with what stands in its place. */
  *#held(): Generator<[secret: string, mask: string]> {
    for (const name of this.access.secretNames(this.origin)) {
      const value = this.access.secret(this.origin, name) ?? ''

      if (!isKeyName(name)) yield [value, `[secret ${name}]`]
      else if (!isPlaceholder(value)) yield [value, KEY_MASK]
    }
  }
}
