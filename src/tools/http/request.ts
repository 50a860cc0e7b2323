import type { Secrets } from '../../agent/secrets'
import { parseJson, stringifyJson } from '../../lib/json'
import { escapeXml } from '../../lib/xml'
import { asText } from '../output'
import { CALL_SLOT, SLOT } from '../slot'
import type { HttpEntry } from './entry'

const WHOLE_SLOT = new RegExp(`^${SLOT.source}$`)
const DOT_SEGMENT = /\/(\.|%2e){1,2}(\/|$)/i

/** The model's arguments cannot be sent as they are. */
export class ArgumentError extends Error {}

/** Fills slots in one pass, so an argument that looks like a slot stays text. */
class Slots {
  readonly #args: Map<string, unknown>
  readonly #used = new Set<string>()
  readonly #uuid = crypto.randomUUID()

  constructor(
    input: unknown,
    private readonly secrets: Secrets,
  ) {
    this.#args = new Map(Object.entries(input ?? {}))
  }

  /** The arguments that no slot has taken. */
  rest(): [string, unknown][] {
    return [...this.#args].filter(([name]) => !this.#used.has(name))
  }

  /** A slot that stands alone gives its value as it is, and nothing if the argument is absent. */
  value(template: string): unknown {
    const name = WHOLE_SLOT.exec(template)?.[1]
    return name === undefined ? this.text(template) : this.#take(name)
  }

  text(template: string, encode = (text: string): string => text): string {
    return template.replace(SLOT, (_, name: string) => {
      const value = this.#take(name)
      if (value === undefined) throw new ArgumentError(`The request needs the argument "${name}".`)
      return encode(asText(value).toWellFormed())
    })
  }

  #take(name: string): unknown {
    if (name === CALL_SLOT) return this.#uuid
    if (name.startsWith('secret.')) return this.secrets.named(name.slice('secret.'.length))

    this.#used.add(name)
    return this.#args.get(name)
  }
}

/** Arguments that no slot takes go in the query of a GET or DELETE, and otherwise in a JSON body. */
export function buildHttpRequest(
  entry: HttpEntry,
  input: unknown,
  secrets: Secrets,
): { url: URL; init: RequestInit } {
  const { method, body: template } = entry
  const slots = new Slots(input, secrets)
  const url = fillUrl(entry.url, slots)
  const headers = fillHeaders(entry.headers ?? {}, slots)

  if (template === undefined && (method === 'GET' || method === 'DELETE')) {
    addFields(url.searchParams, slots.rest())
    return { url, init: { method, headers } }
  }

  const type =
    headers.get('content-type') ??
    (typeof template === 'string' && !/^\s*[[{][^{]/.test(template)
      ? 'text/plain'
      : 'application/json')
  headers.set('content-type', type)
  return { url, init: { method, headers, body: fillBody(template, type, slots) } }
}

function fillUrl(template: string, slots: Slots): URL {
  const [address = '', ...query] = template.replace(/#.*/, '').split('?')
  const filled = slots.text(address, encodeURIComponent)
  if (DOT_SEGMENT.test(filled)) throw new ArgumentError('A part of the path cannot be "." or "..".')

  const url = new URL(filled)
  addFields(url.searchParams, fillFields(query.join('?'), slots))
  return url
}

function fillFields(query: string, slots: Slots): [string, unknown][] {
  return Array.from(new URLSearchParams(query), ([name, value]) => [name, slots.value(value)])
}

function addFields(params: URLSearchParams, fields: [string, unknown][]): URLSearchParams {
  for (const [name, value] of fields) {
    for (const item of [value ?? []].flat()) params.append(name, asText(item))
  }
  return params
}

function fillHeaders(templates: Record<string, string>, slots: Slots): Headers {
  const headers = new Headers()

  for (const [name, template] of Object.entries(templates)) {
    const value = slots.value(template) ?? undefined
    if (value === undefined) continue

    const text = asText(value)
    if (/[^ -~]/.test(text))
      throw new ArgumentError(`The header ${name} can hold only printable ASCII, on one line.`)
    headers.set(name, text)
  }
  return headers
}

function fillBody(template: unknown, type: string, slots: Slots): string {
  const isForm = type.includes('x-www-form-urlencoded')

  if (typeof template === 'string') {
    if (isForm) return String(addFields(new URLSearchParams(), fillFields(template, slots)))
    if (type.includes('json')) return stringifyJson(fillJson(parseTemplate(template), slots))
    return slots.text(template, type.includes('xml') ? escapeXml : undefined)
  }

  const value =
    template === undefined ? Object.fromEntries(slots.rest()) : fillJson(template, slots)
  return isForm
    ? String(addFields(new URLSearchParams(), Object.entries(value ?? {})))
    : stringifyJson(value)
}

/** JSON written as text may have a slot where a value belongs, as in `{"n": {{n}}}`. */
function parseTemplate(template: string): unknown {
  const stringOrSlot = new RegExp(`"(?:[^"\\\\]|\\\\.)*"|${SLOT.source}`, 'g')
  return parseJson(
    template.replace(stringOrSlot, (found) =>
      found.startsWith('"') ? found : JSON.stringify(found),
    ),
  )
}

function fillJson(template: unknown, slots: Slots): unknown {
  if (typeof template === 'string') return slots.value(template)
  if (Array.isArray(template)) return template.map((item) => fillJson(item, slots))
  if (!(template instanceof Object)) return template

  return Object.fromEntries(
    Object.entries(template).map(([key, value]) => [key, fillJson(value, slots)]),
  )
}
