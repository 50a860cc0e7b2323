import type { AssertionValues } from '../formats/assertion'
import { canonicalJson, parseArguments } from '../lib/json'
import { count } from '../lib/numbers'
import type { ToolCall } from '../log/message'
import type { RunOutcome } from './outcome'

/** Whether something holds, and what was found, to show if that is not what was wanted. */
export type Finding = readonly [holds: boolean, found: string]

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
    isInRange(callsTo(tool, calls).length, { min: tool.max === undefined ? 1 : 0, ...tool })
  const names = calls.map(({ name }) => name).join(', ')

  // Negated, a list names tools of which none may be used.
  return [isNegated ? wanted.some(isUsed) : wanted.every(isUsed), `it called ${names || 'no tool'}`]
}

export function toolArgsMatch(
  wanted: AssertionValues['trajectory:tool-args-match'],
  { calls }: RunOutcome,
): Finding {
  const made = callsTo(wanted, calls)
  const holds = made.some((call) =>
    isLike(
      parseArguments(call.arguments),
      wanted.args ?? wanted.arguments,
      wanted.mode === 'exact',
    ),
  )

  return [
    holds,
    made.length > 0
      ? `the arguments were ${made.map((call) => call.arguments).join(', ')}`
      : 'there was no such call',
  ]
}

export function stepCount(
  wanted: AssertionValues['trajectory:step-count'],
  { calls, steps }: RunOutcome,
): Finding {
  const [amount, noun] =
    (wanted.type ?? wanted.name ?? wanted.pattern)
      ? [callsTo(wanted, calls).length, 'call']
      : [steps, 'step']
  return [isInRange(amount, wanted), `it took ${count(amount, noun)}`]
}

function isInRange(amount: number, { min = 0, max = Infinity }: Wanted): boolean {
  return amount >= min && amount <= max
}

function callsTo({ name, pattern = '*' }: Wanted, calls: readonly ToolCall[]): ToolCall[] {
  const glob = new RegExp(`^${pattern.replace(/[^\w*]/g, '\\$&').replace(/\*+/g, '.*')}$`)
  return calls.filter((call) => (name === undefined ? glob.test(call.name) : call.name === name))
}

/** A case's values are text, so text also matches a number or a boolean that is written the same. */
function isLike(given: unknown, wanted: unknown, isExact: boolean): boolean {
  if (!(wanted instanceof Object))
    return given === wanted || (typeof wanted === 'string' && canonicalJson(given) === wanted)
  if (!(given instanceof Object) || Array.isArray(given) !== Array.isArray(wanted)) return false

  const fields = new Map(Object.entries(given))
  if ((isExact || Array.isArray(wanted)) && fields.size !== Object.keys(wanted).length) return false
  return Object.entries(wanted).every(([key, value]) => isLike(fields.get(key), value, isExact))
}
