import type { ReactNode } from 'react'
import { isTimed, type Span } from '../../../trace/span'
import { describeCost, isScripted } from '../../../trace/spend'
import { Button } from '../../base/controls/button'
import { Facts } from '../../base/controls/facts'
import { showDialog } from '../../base/stores/screen'
import { describeRate, describeWait, useSpend } from './figures'
import { UsageDialog } from './lazy'

interface UsageProps {
  readonly span: Span
  /** The span's other facts, which go first. */
  readonly facts: Record<string, ReactNode>
}

function withPart(total: number, part: number, name: string): string | undefined {
  if (total === 0) return undefined
  return total.toLocaleString('en') + (part > 0 ? `, ${part.toLocaleString('en')} ${name}` : '')
}

export function UsageFacts({ span, facts }: UsageProps): ReactNode {
  const spend = useSpend()(span)
  const cost = describeCost(spend)
  const rate = describeRate(spend)

  return (
    <Facts
      facts={{
        ...facts,
        'First token': isTimed(span) && describeWait(spend),
        Speed: rate && `${rate} tokens a second`,
        'Tokens in': withPart(spend.inputTokens, spend.cachedTokens, 'cached'),
        'Tokens out': withPart(spend.outputTokens, spend.reasoningTokens, 'reasoning'),
        Cost: !isScripted(spend) && (
          <>
            {cost}{' '}
            {spend.uncounted > 0 && <span className="muted">(no token counts were sent) </span>}
            {spend.unpriced.size > 0 && (
              <Button look="quiet" className="link" onClick={() => showDialog(<UsageDialog />)}>
                Enter a price
              </Button>
            )}
          </>
        ),
      }}
    />
  )
}
