import { stringifyJson } from '../lib/json'

/** From here on a number is written with an exponent, and so never was an exact integer. */
const EXPONENT_FROM = 1e21

/**
 * Numbers in place of large integers, for the schema validator, which refuses a bigint. They keep
 * their order and stay apart, so that `enum`, `uniqueItems` and bounds hold to the last digit.
 */
export class StandIns {
  /** By an integer's digits. */
  readonly #numbers = new Map<string, number>()

  constructor(value: unknown) {
    const ascending = [...new Set(largeIntegersIn(value))].sort((a, b) => (a < b ? -1 : 1))
    let last = -Number.MAX_VALUE

    for (const integer of ascending) {
      last = Math.max(Number(integer), last + Math.abs(last) * Number.EPSILON)
      this.#numbers.set(String(integer), last)
    }
  }

  get areNeeded(): boolean {
    return this.#numbers.size > 0
  }

  put<T>(value: T): T {
    if (!this.areNeeded) return value

    const replace = (_: string, inner: unknown): unknown =>
      isLarge(inner) ? this.#numbers.get(String(inner)) : inner
    return JSON.parse(stringifyJson(value, 0, replace))
  }

  /** A message of the validator, with the integers that its numbers stand for. */
  restoreIn(message: string): string {
    const digitsOf = new Map(Array.from(this.#numbers, ([digits, n]) => [String(n), digits]))
    return message.replace(/-?\d[\d.]*(e\+\d+|\d)/g, (number) => digitsOf.get(number) ?? number)
  }
}

function isLarge(value: unknown): boolean {
  if (typeof value !== 'number') return typeof value === 'bigint'
  return Math.abs(value) > Number.MAX_SAFE_INTEGER && Math.abs(value) < EXPONENT_FROM
}

function largeIntegersIn(value: unknown): bigint[] {
  if (value instanceof Object) return Object.values(value).flatMap(largeIntegersIn)
  return isLarge(value) ? [BigInt(String(value))] : []
}
