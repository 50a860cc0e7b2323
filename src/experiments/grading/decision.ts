import type { AssertionType, AssertionValues } from '../../formats/assertion'
import type { RunOutcome } from '../running/outcome'
import type { Check } from './checks'
import { callsTo, countedBy, toolArgsMatch } from './trajectory'

/** What a run has done so far. Each part can only grow. */
export type Progress = Pick<RunOutcome, 'calls' | 'steps' | 'cost'>

/** True or false if it stays so whatever the run does next, and otherwise absent. */
type Settled = boolean | undefined

interface Context extends Progress {
  readonly isNegated: boolean
  readonly cells: readonly string[]
}

type Test<T extends AssertionType> = (value: AssertionValues[T], context: Context) => Settled

/** Any other assertion reads the last reply, and is open until the run ends. */
const TESTS: { [T in AssertionType]?: Test<T> } = {
  'trajectory:tool-used'(wanted, { calls, isNegated }) {
    const each = wanted.map((tool) => inRange(callsTo(tool, calls).length, { min: 1, ...tool }))
    return isNegated ? not(all(each.map(not))) : all(each)
  },
  'trajectory:tool-args-match': (wanted, context) =>
    toolArgsMatch(wanted, context, context.cells)[0] || undefined,
  'trajectory:step-count': (wanted, context) => inRange(countedBy(wanted, context).amount, wanted),
  cost: (most, { cost = 0 }) => (cost > most ? false : undefined),
}

function inRange(amount: number, { min = 0, max }: { min?: number; max?: number }): Settled {
  if (max === undefined) return amount >= min || undefined
  return amount > max ? false : undefined
}

function not(value: Settled): Settled {
  return value === undefined ? undefined : !value
}

function all(values: readonly Settled[]): Settled {
  if (values.includes(false)) return false
  return values.includes(undefined) ? undefined : true
}

/** Whether an assertion is met for good, or has failed for good. `cells` are the values of the run's case. */
export function settle<T extends AssertionType>(
  { type, value, isNegated }: Check<T>,
  progress: Progress,
  cells: readonly string[],
): Settled {
  const isTrue = TESTS[type]?.(value, { ...progress, isNegated, cells })
  return isNegated ? not(isTrue) : isTrue
}

/** Whether nothing that the run could still do would change its verdict. */
export function isDecided(
  checks: readonly Check[],
  progress: Progress,
  cells: readonly string[],
): boolean {
  const each = checks.map((check) => settle(check, progress, cells))
  return checks.length > 0 && all(each) !== undefined
}
