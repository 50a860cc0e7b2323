import type { Node, NodeProps } from '@xyflow/react'
import type { ReactNode } from 'react'
import { contentAt, isOver, lastOf, type Span } from '../../../trace/span'
import { titleOf } from '../../../trace/title'
import { selectSpan } from '../../base/stores/session'
import { MarkIcon } from '../marks/mark-icon'

const LABEL_PX = 28
const LETTER_PX = 10

export type BarNode = Node<{ span: Span; at: number; isSelected: boolean; width: number }, 'bar'>

function Bar({ data: { span, at, isSelected, width } }: NodeProps<BarNode>): ReactNode {
  const tone = toneOf(span)
  const title = `${titleOf(span)}${tone === 'error' && span.kind !== 'mark' ? ', failed' : ''}`
  const isNarrow = width < LABEL_PX
  const label = (width < LETTER_PX ? '' : labelOf(span)).slice(
    0,
    isNarrow && span.kind !== 'step' ? 1 : undefined,
  )

  return (
    <button
      type="button"
      className="bar"
      tabIndex={-1}
      title={title}
      aria-label={title}
      data-kind={span.kind}
      data-tone={tone}
      data-narrow={isNarrow}
      data-when={span.seq >= at ? 'future' : isOver(span, at) ? 'past' : 'now'}
      data-selected={isSelected}
      onClick={() => selectSpan(span)}
    >
      {span.kind === 'mark' ? (
        <MarkIcon span={span} />
      ) : tone === 'error' ? (
        `✕ ${isNarrow ? '' : label}`
      ) : (
        label
      )}
    </button>
  )
}

function labelOf(span: Span): string {
  if (span.kind === 'step') return String(span.step)
  if (span.kind === 'request') return span.purpose === 'main' ? '' : span.purpose
  return titleOf(span)
}

function toneOf(span: Span): string | undefined {
  if (span.kind === 'mark') return span.mark.tone

  const stalled = lastOf(span, 'plan/leave', Infinity)?.data.outcome === 'stalled'
  if (stalled || lastOf(span, 'request/error', Infinity) || contentAt(span, Infinity)?.isError)
    return 'error'
  return span.kind === 'request' && span.purpose !== 'main' ? 'side' : undefined
}

export const BAR_TYPES = { bar: Bar }
