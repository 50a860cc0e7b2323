import { ChevronDown, ChevronRight, SquareArrowOutUpRight } from 'lucide-react'
import { type ReactNode, useMemo } from 'react'
import { count, describeTokens, formatDuration } from '../../../lib/numbers'
import { countBefore } from '../../../log/log'
import { totalTokens } from '../../../log/request'
import type { SessionAt } from '../../../trace/session-at'
import { sumOf } from '../../../trace/spend'
import { countSteps } from '../../../trace/steps'
import { SimulatedTag } from '../../base/controls/simulated-tag'
import { hrefOf } from '../../base/stores/route'
import { summaryOf } from './folds'
import { setOpen } from './opened'
import type { FoldLine, SubAgentLine } from './outline'

interface BranchProps {
  readonly isOpen: boolean
  readonly onClick: () => void
  readonly children: ReactNode
}

function Branch({ isOpen, onClick, children }: BranchProps): ReactNode {
  return (
    <button type="button" className="row branch" aria-expanded={isOpen} onClick={onClick}>
      {isOpen ? <ChevronDown aria-hidden /> : <ChevronRight aria-hidden />}
      {children}
    </button>
  )
}

export function FoldRow({ line }: { readonly line: FoldLine }): ReactNode {
  const { key, fold, isOpen, session } = line
  const { text, failed, simulated } = useMemo(() => summaryOf(fold, session.at), [fold, session.at])

  return (
    <Branch isOpen={isOpen} onClick={() => setOpen(key, fold, !isOpen)}>
      <span className="clip" title={text}>
        {text}
      </span>{' '}
      {failed > 0 && <span className="tag bad">{failed} failed</span>}{' '}
      <SimulatedTag amount={simulated} />
    </Branch>
  )
}

export function SubAgentRow({ line }: { readonly line: SubAgentLine }): ReactNode {
  const { key, subAgent, isOpen } = line
  const { id, name, trace, at } = subAgent
  const label = `Open sub-agent: ${name} as a session`

  return (
    <div className="row sub-agent">
      <Branch isOpen={isOpen} onClick={() => setOpen(key, [id], !isOpen)}>
        <span className="row wrap grow">
          <b className="clip">Sub-agent: {name}</b> <span>{figuresOf(subAgent)}</span>{' '}
          {(at !== Infinity || trace.head.turn) && <span className="tag">under way</span>}
        </span>
      </Branch>
      <a
        className="button quiet icon"
        href={hrefOf({ session: id })}
        aria-label={label}
        title={label}
      >
        <SquareArrowOutUpRight aria-hidden />
      </a>
    </div>
  )
}

/** A log may have no token counts or times. */
function figuresOf({ trace, at }: SessionAt): string {
  const tokens = totalTokens(sumOf(trace, 0, at))
  const ms = at === Infinity ? trace.elapsed : trace.spans[countBefore(trace.spans, at) - 1]?.began

  return [
    count(countSteps(trace, at), 'step'),
    tokens && describeTokens(tokens),
    ms && formatDuration(ms),
  ]
    .filter(Boolean)
    .join(' · ')
}
