import { groupBy } from '../../../lib/group-by'
import { count, formatTokens } from '../../../lib/numbers'
import type { CallOutcome } from '../calls'
import { type Evidence, type Finding, mostBy, nameCall, placeOf, sumBy } from './finding'

const LARGE_TOKENS = 8000
/** Of the model's context window, where that is known. */
const LARGE_SHARE = 1 / 4

function isLarge({ tokens, span }: CallOutcome): boolean {
  const { contextWindow = Infinity } = span.request?.config ?? {}
  return tokens >= Math.min(LARGE_TOKENS, LARGE_SHARE * contextWindow)
}

export function findLargeResults({ calls, tokens }: Evidence): Finding[] {
  const groups = groupBy(calls.filter(isLarge), ({ name }) => name)

  return Array.from(groups.values(), (group): Finding => {
    const worst = mostBy(group, (call) => call.sentTokens || call.tokens)
    const again = worst.timesSent > 1 ? `, sent ${count(worst.timesSent - 1, 'more time')}` : ''
    const others = group.length > 1 ? ` ${worst.name} gave ${group.length} such results.` : ''

    return {
      kind: 'large-result',
      isFailure: false,
      subject: nameCall(worst),
      text: `gave about ${formatTokens(worst.tokens)} tokens${again}.${others}`,
      places: group.map(({ span }) => placeOf(span)),
      lead: placeOf(worst.span),
      weight: sumBy(group, ({ sentTokens }) => sentTokens) / tokens,
    }
  })
}
