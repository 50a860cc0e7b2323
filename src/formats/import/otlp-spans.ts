import * as z from 'zod'
import { amount, anything, fields, list, maybe, text } from './lenient-schemas'

const attributesSchema = z.array(fields({ key: text, value: anything })).catch([])

const valueSchema = fields({
  stringValue: text,
  boolValue: anything,
  intValue: anything,
  doubleValue: anything,
  arrayValue: maybe(z.object({ values: list })),
  kvlistValue: maybe(z.object({ values: attributesSchema })),
})

/** Nanoseconds, as a decimal string or a number. A double holds the milliseconds exactly enough. */
const nanoseconds = anything.transform((value) => Math.round(Number(value) / 1e6) || undefined)

const spanSchema = fields({
  traceId: text,
  name: text,
  startTimeUnixNano: nanoseconds,
  endTimeUnixNano: nanoseconds,
  attributes: attributesSchema,
  status: fields({ code: amount, message: text }),
  events: z.array(fields({ attributes: attributesSchema })).catch([]),
})

const envelopeSchema = fields({
  resourceSpans: z
    .array(fields({ scopeSpans: z.array(fields({ spans: list })).catch([]) }))
    .catch([]),
})

/** The operation of a span of ours that has messages and no request. */
export const UNANSWERED = 'unanswered'

export interface Span {
  readonly raw: unknown
  readonly traceId: string
  readonly name: string | undefined
  readonly began: number | undefined
  readonly time: number | undefined
  readonly error: string | undefined
  readonly attributes: ReadonlyMap<string, unknown>
}

/** Every span in some envelopes, in order of their start. */
export function spansIn(envelopes: readonly unknown[]): Span[] {
  const raws = envelopes
    .flatMap((envelope) => envelopeSchema.parse(envelope).resourceSpans)
    .flatMap(({ scopeSpans }) => scopeSpans)
    .flatMap(({ spans = [] }) => spans)

  return raws.map(toSpan).sort((a, b) => (a.began ?? 0) - (b.began ?? 0))
}

function toSpan(raw: unknown): Span {
  const {
    traceId = '',
    name,
    startTimeUnixNano: began,
    endTimeUnixNano: time,
    status,
    ...span
  } = spanSchema.parse(raw)
  // Some exporters put the messages on an event of the span.
  const attributes = new Map(
    entriesOf([...span.events.flatMap((event) => event.attributes), ...span.attributes]),
  )
  const error =
    status.code === 2
      ? (status.message ?? String(attributes.get('error.type') ?? 'It failed.'))
      : undefined

  return { raw, traceId: traceId.toLowerCase(), name, began, time, error, attributes }
}

function entriesOf(attributes: z.infer<typeof attributesSchema>): [string, unknown][] {
  return attributes.map(({ key = '', value }) => [key, plain(value)])
}

function plain(value: unknown): unknown {
  const { stringValue, boolValue, intValue, doubleValue, arrayValue, kvlistValue } =
    valueSchema.parse(value)
  const number = intValue ?? doubleValue

  if (arrayValue) return arrayValue.values?.map(plain) ?? []
  if (kvlistValue) return Object.fromEntries(entriesOf(kvlistValue.values))
  return stringValue ?? boolValue ?? (number === undefined ? undefined : Number(number))
}

/** OpenInference spells a list of objects as keys such as `prefix.0.field`. */
export function listUnder(
  attributes: ReadonlyMap<string, unknown>,
  prefix: string,
): Map<string, unknown>[] {
  const items = new Map<number, Map<string, unknown>>()

  for (const [key, value] of attributes) {
    const [, place, field] =
      (key.startsWith(prefix) && /^\.(\d+)\.(.*)/.exec(key.slice(prefix.length))) || []
    if (field) items.set(Number(place), (items.get(Number(place)) ?? new Map()).set(field, value))
  }
  return [...items].sort(([a], [b]) => a - b).map(([, item]) => item)
}
