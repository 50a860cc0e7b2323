import { amount, text } from '../lenient-schemas'
import type { Attributes } from './spans'

/** The operation of a span of ours that has messages and no request. */
export const UNANSWERED = 'unanswered'

/** The attribute of a tool's span of ours whose result a model made up. */
export const SIMULATED = 'stepwell.tool.simulated'

/** Each convention has its own name for a thing, so this takes the first that has a value. */
export function first(attributes: Attributes, ...keys: string[]): unknown {
  return keys.map((key) => attributes[key]).find((value) => value !== undefined)
}

export function firstText(attributes: Attributes, ...keys: string[]): string | undefined {
  return text.parse(first(attributes, ...keys)) || undefined
}

/** Some stores give every attribute back as a string. */
export function firstAmount(attributes: Attributes, ...keys: string[]): number | undefined {
  const value = first(attributes, ...keys)
  return amount.parse(typeof value === 'string' ? Number.parseFloat(value) : value)
}

/** A list of objects that is spelled as keys such as `prefix.0.field`. */
export function listUnder(attributes: Attributes, prefix: string): Attributes[] {
  const items = new Map<number, [string, unknown][]>()

  for (const key in attributes) {
    const [, place, field] =
      (key.startsWith(prefix) && /^\.(\d+)\.(.*)/.exec(key.slice(prefix.length))) || []
    if (!field) continue

    const entries = items.get(Number(place)) ?? []
    entries.push([field, attributes[key]])
    items.set(Number(place), entries)
  }
  return [...items].sort(([a], [b]) => a - b).map(([, entries]) => Object.fromEntries(entries))
}
