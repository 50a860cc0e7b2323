import type { Result } from '../../formats/result'
import { tryJson } from '../../lib/json'
import type { Check } from '../grading/checks'
import type { Pairing } from '../grid'
import { describeAssertion } from '../workbench/assertion-wording'

/** A run's reason for a place that shows its answer too: each assertion that it did not meet, with its case's values. */
export function briefReason(result: Result, { checks, variables }: Pairing): string | undefined {
  if (!result.checks || result.status === 'unscored') return result.reason

  const lines = checks.flatMap((check, place) => {
    const { holds = true, isError, isOpen, reason, found } = result.checks?.[place] ?? {}
    if (holds || isOpen) return []
    if (isError) return reason ?? []

    const { type, isNegated, threshold } = check
    const value = shownValue(check, Object.values(variables))
    const wanted = describeAssertion({ type: isNegated ? `not-${type}` : type, value, threshold })

    // A cell has room for only a few lines, and the judge's words say most.
    return type === 'llm-rubric' && found
      ? `${found.replace(/^the/, 'The')} (Not met: ${wanted})`
      : `Not met: ${wanted}${found ? ` (${found})` : ''}`
  })
  return lines.join('\n') || result.reason
}

/** A case's value is text, but as an argument it matches a number too. In quotes, it would look like the cause. */
function shownValue({ type, value }: Check, cells: readonly string[]): unknown {
  if (type !== 'trajectory:tool-args-match') return value

  const args = Object.entries(value.args ?? value.arguments ?? {}).map(([name, given]) => [
    name,
    typeof given === 'string' && cells.includes(given) ? (tryJson(given) ?? given) : given,
  ])
  return { ...value, args: Object.fromEntries(args) }
}
