import type { ReactNode } from 'react'
import { formatTokens } from '../../../lib/numbers'
import { CONTEXT_PARTS, PART_NAMES } from '../../../trace/overview/context'
import { useView } from '../../base/stores/session'
import type { Rebuilt } from './rebuilt'
import { sharesOf } from './shares'

/** What filled a request's context, in the parts and colours of the Overview's chart. */
export function ContextMeter({ rebuilt }: { readonly rebuilt: Rebuilt }): ReactNode {
  const { request, span } = rebuilt
  const { tokens, parts, isCounted } = sharesOf(request, span, useView().trace)
  const { contextWindow } = request.config
  const filled = PART_NAMES.filter((part) => Math.round(parts[part]) > 0)

  return (
    <div className="field">
      <div className="heading">
        <span>Context</span>
        <small className="muted">
          {isCounted ? '' : 'about '}
          {formatTokens(tokens)} {contextWindow && `of ${formatTokens(contextWindow)}`} tokens
        </small>
      </div>
      <div className="meter" aria-hidden>
        {filled.map((part) => (
          <i
            key={part}
            data-part={part}
            style={{ width: `${(100 * parts[part]) / Math.max(tokens, contextWindow ?? 0)}%` }}
          />
        ))}
      </div>
      <ul className="legend" aria-label="Estimated tokens by part">
        {filled.map((part) => (
          <li key={part}>
            <i data-part={part} /> {CONTEXT_PARTS[part]} ~{formatTokens(Math.round(parts[part]))}
          </li>
        ))}
      </ul>
    </div>
  )
}
