import type { ReactNode } from 'react'
import { formatTokens } from '../../../lib/numbers'
import { estimateTokens } from '../../../trace/overview/estimate'
import { replyIn } from '../../../trace/span'
import { GROUPS, type Part } from './parts'
import type { Rebuilt } from './rebuilt'

interface MeterProps {
  readonly rebuilt: Rebuilt
  readonly parts: readonly Part[]
}

/** Providers count only the whole, so each part gets its share of that by length. */
export function ContextMeter({ rebuilt: { request, span }, parts }: MeterProps): ReactNode {
  const sizeOf = (some: readonly Part[]): number => some.reduce((sum, { size }) => sum + size, 0)
  const size = sizeOf(parts)
  const counted = span && replyIn(span, Infinity)?.data.usage?.inputTokens
  const total = counted || estimateTokens(size)
  const { contextWindow } = request.config

  const shares = GROUPS.map((group) => {
    const tokens = Math.round((total * sizeOf(parts.filter((part) => part.group === group))) / size)
    return { group, tokens }
  }).filter(({ tokens }) => tokens > 0)

  return (
    <div className="field">
      <div className="heading">
        <span>Context</span>
        <small className="muted">
          {counted ? '' : 'about '}
          {formatTokens(total)} {contextWindow && `of ${formatTokens(contextWindow)}`} tokens
        </small>
      </div>
      <div className="meter" aria-hidden>
        {shares.map(({ group, tokens }) => (
          <i
            key={group}
            data-group={group}
            style={{ width: `${(100 * tokens) / Math.max(total, contextWindow ?? 0)}%` }}
          />
        ))}
      </div>
      <ul className="legend" aria-label="Estimated tokens by part">
        {shares.map(({ group, tokens }) => (
          <li key={group}>
            <i data-group={group} /> {group} ~{formatTokens(tokens)}
          </li>
        ))}
      </ul>
    </div>
  )
}
