import { type AssertionValues, toolMatcher } from '../../formats/assertion'
import { canonicalJson, parseArguments } from '../../lib/json'
import { count } from '../../lib/numbers'
import type { MadeCall, RunOutcome } from '../running/outcome'

/**
 * Whether something holds, and what was found, to show if that is not what was wanted. Where it
 * is neither true nor false, as when code throws, the assertion fails with or without `not-`.
 */
export type Finding = readonly [holds: boolean | undefined, found: string]

interface Wanted {
  readonly name?: string
  readonly pattern?: string
  readonly min?: number
  readonly max?: number
}

export function toolUsed(
  wanted: readonly Wanted[],
  { calls }: RunOutcome,
  isNegated: boolean,
): Finding {
  const isUsed = (tool: Wanted): boolean =>
    isInRange(callsTo(tool, calls).length, { min: 1, ...tool })
  const names = calls.map((call) => call.name + inTurn(call)).join(', ')

  // Negated, a list names tools of which none may be used.
  return [isNegated ? wanted.some(isUsed) : wanted.every(isUsed), `it called ${names || 'no tool'}`]
}

export function toolArgsMatch(
  wanted: AssertionValues['trajectory:tool-args-match'],
  { calls }: Pick<RunOutcome, 'calls'>,
  cells: readonly string[],
): Finding {
  const made = callsTo(wanted, calls)
  const rules = { isExact: wanted.mode === 'exact', cells }
  const holds = made.some((call) =>
    isLike(parseArguments(call.arguments), wanted.args ?? wanted.arguments, rules),
  )

  return [
    holds,
    made.length > 0
      ? `the arguments were ${made.map((call) => call.arguments + inTurn(call)).join(', ')}`
      : 'there was no such call',
  ]
}

/** What a `step-count` counts: calls if it names some, and else steps. */
export function countedBy(
  wanted: AssertionValues['trajectory:step-count'],
  { calls, steps }: Pick<RunOutcome, 'calls' | 'steps'>,
): { amount: number; noun: string } {
  return (wanted.type ?? wanted.name ?? wanted.pattern)
    ? { amount: callsTo(wanted, calls).length, noun: 'call' }
    : { amount: steps, noun: 'step' }
}

export function stepCount(
  wanted: AssertionValues['trajectory:step-count'],
  run: RunOutcome,
): Finding {
  const { amount, noun } = countedBy(wanted, run)
  return [isInRange(amount, wanted), `it took ${count(amount, noun)}`]
}

function inTurn({ turn }: MadeCall): string {
  return turn ? ` in turn ${turn}` : ''
}

function isInRange(amount: number, { min = 0, max = Infinity }: Wanted): boolean {
  return amount >= min && amount <= max
}

export function callsTo({ name, pattern }: Wanted, calls: readonly MadeCall[]): MadeCall[] {
  const matcher = toolMatcher(pattern ?? name ?? '*')
  return calls.filter((call) => matcher.test(call.name))
}

interface Rules {
  readonly isExact: boolean
  /** A case's values are text, so each also matches a number or a boolean that is written the same. */
  readonly cells: readonly string[]
}

export function isLike(given: unknown, wanted: unknown, rules: Rules): boolean {
  if (typeof wanted === 'string' && rules.cells.includes(wanted) && canonicalJson(given) === wanted)
    return true
  if (!(wanted instanceof Object)) return given === wanted
  if (!(given instanceof Object) || Array.isArray(given) !== Array.isArray(wanted)) return false

  const fields = new Map(Object.entries(given))
  const mustBeWhole = rules.isExact || Array.isArray(wanted)
  if (mustBeWhole && fields.size !== Object.keys(wanted).length) return false
  return Object.entries(wanted).every(([key, value]) => isLike(fields.get(key), value, rules))
}
