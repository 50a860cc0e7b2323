import { type KeyboardEvent, type MouseEvent, type ReactNode, useMemo, useState } from 'react'
import { describeTokens, formatTokens } from '../../../lib/numbers'
import { countBefore } from '../../../log/log'
import type { StepContext } from '../../../trace/overview'
import { chartOf } from '../../../trace/overview/chart'
import { CONTEXT_PARTS } from '../../../trace/overview/context'
import { selectEvent, useSession } from '../../base/stores/session'

/** More labels than this would cover each other. */
const MAX_LABELLED = 4

const MOVES: Record<string, number> = {
  ArrowLeft: -1,
  ArrowRight: 1,
  PageDown: -10,
  PageUp: 10,
  Home: -Infinity,
  End: Infinity,
}

/** The place of the step that the selection is in, or else the cursor. None when neither is set. */
function useMarkedPlace(context: readonly StepContext[]): number | undefined {
  return useSession(({ selection, view }) => {
    const { trace, at } = view
    if (!selection && at === Infinity) return undefined

    const request = trace.lastBefore(selection ? selection.seq + 1 : at, 'step')?.request
    return Math.max(0, countBefore(context, (request?.seq ?? 0) + 1) - 1)
  })
}

export function ContextChart({ context }: { readonly context: readonly StepContext[] }): ReactNode {
  const { top, slots, layers } = useMemo(() => chartOf(context), [context])
  const compacted = useMemo(
    () => context.flatMap(({ isCompacted }, place) => (isCompacted ? place : [])),
    [context],
  )
  const marked = useMarkedPlace(context)
  const [pointed, setPointed] = useState<number>()

  const last = context.length - 1
  const current = context[marked ?? last]
  const read = context[pointed ?? marked ?? last]
  if (!current || !read) return null

  const within = (place: number): number => Math.max(0, Math.min(last, place))
  const leftOf = (place: number): { left: string } => ({ left: `${(100 * place) / slots}%` })
  const show = (place: number): void => selectEvent(context[within(place)]?.seq ?? 0)

  function placeAt({ currentTarget, clientX }: MouseEvent): number {
    const { left, width } = currentTarget.getBoundingClientRect()
    return within(Math.floor(((clientX - left) / width) * slots))
  }

  function onKeyDown(event: KeyboardEvent): void {
    const move = MOVES[event.key]
    if (move === undefined) return

    event.preventDefault()
    setPointed(undefined)
    show((marked ?? last) + move)
  }

  return (
    <div>
      <h3>
        Context at each step <small className="muted">{describe(read)}</small>
      </h3>
      <div className="context-chart">
        <div className="context-scale" aria-hidden>
          <span>{formatTokens(top)}</span>
          <span>{formatTokens(top / 2)}</span>
          <span>0</span>
        </div>
        <div
          className="context-plot"
          role="slider"
          tabIndex={0}
          aria-label="Context at each step"
          aria-valuemin={context[0]?.step}
          aria-valuemax={context[last]?.step}
          aria-valuenow={current.step}
          aria-valuetext={describe(current)}
          onPointerMove={(event) => setPointed(placeAt(event))}
          onPointerLeave={() => setPointed(undefined)}
          onClick={(event) => show(placeAt(event))}
          onKeyDown={onKeyDown}
        >
          <svg viewBox="0 0 1 1" preserveAspectRatio="none" aria-hidden="true">
            {layers.map(({ part, path }) => (
              <path key={part} data-part={part} d={path} />
            ))}
          </svg>
          {compacted.map((place) => (
            <i
              key={place}
              className="context-compacted"
              data-label={compacted.length <= MAX_LABELLED ? 'compacted' : undefined}
              data-late={place > 0.8 * slots}
              style={leftOf(place)}
            />
          ))}
          {pointed !== undefined && <i className="context-pointed" style={leftOf(pointed + 0.4)} />}
          {marked !== undefined && <i className="context-marked" style={leftOf(marked + 0.4)} />}
        </div>
        <div className="context-steps" style={{ width: leftOf(context.length).left }} aria-hidden>
          <span>{context[0]?.step}</span>
          <span>{context[last]?.step}</span>
        </div>
      </div>
      <ul className="context-legend" aria-label="Estimated tokens by part">
        {layers.map(({ part }) => (
          <li key={part}>
            <i data-part={part} /> {CONTEXT_PARTS[part]} ~
            {formatTokens(Math.round(read.parts[part]))}
          </li>
        ))}
      </ul>
    </div>
  )
}

function describe({ step, tokens, isEstimate, isCompacted }: StepContext): string {
  const size = `${isEstimate ? '~' : ''}${describeTokens(tokens)}`
  return `Step ${step}: ${size}${isCompacted ? ', after a compaction' : ''}`
}
