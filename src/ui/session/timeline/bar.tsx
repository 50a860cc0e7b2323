import { StickyNote, X } from 'lucide-react'
import type { ReactNode } from 'react'
import { formatDuration } from '../../../lib/numbers'
import { oneLine } from '../../../lib/shorten'
import { glance } from '../../../trace/call-text'
import { argumentsOf, isSimulated } from '../../../trace/calls'
import { isOver, isTimed, type Span } from '../../../trace/span'
import { titleOf } from '../../../trace/title'
import { attempt } from '../../base/stores/notices'
import { selectSpan } from '../../base/stores/session'
import { showEvent } from '../../base/stores/sessions'
import { useIsDecisive } from '../cause/shown'
import { MarkIcon } from '../marks/mark-icon'
import { CROSS_PX } from './labels'
import type { Bar, LaneOwner, NoteMark } from './layout'

interface BarProps {
  readonly bar: Bar
  readonly at: number
  readonly isSelected: boolean
  readonly owner: LaneOwner | undefined
}

export function BarButton({ bar, at, isSelected, owner }: BarProps): ReactNode {
  const { span, x, width, label, isFailed, isLabelAfter } = bar
  const isCrossed = isFailed && span.kind !== 'mark'
  const isDecisive = useIsDecisive(span) && span.kind === 'step'
  const isMadeUp = isSimulated(span, Infinity)
  const marks = [isMadeUp && 'simulated', isCrossed && 'failed', isDecisive && 'decisive']
  const name = [titleOf(span), ...marks].filter(Boolean).join(', ')

  return (
    <button
      type="button"
      className="bar"
      style={{ left: x, width }}
      tabIndex={-1}
      aria-label={owner ? `${name}, in ${owner.subAgent.name}` : name}
      data-kind={span.kind}
      data-tone={isFailed ? 'error' : toneOf(span)}
      data-simulated={isMadeUp || undefined}
      data-when={whenOf(span, at, owner)}
      data-selected={isSelected}
      data-decisive={isDecisive || undefined}
      // Arguments are parsed only for the bar that is asked about.
      onPointerEnter={({ currentTarget }) => currentTarget.setAttribute('title', tipOf(span, name))}
      onClick={() => (owner ? attempt(showEvent(owner.subAgent.id, span.seq)) : selectSpan(span))}
    >
      {span.kind === 'mark' && <MarkIcon span={span} />}
      {isCrossed && width >= CROSS_PX && <X aria-hidden />}
      {label && <span className={isLabelAfter ? 'bar-label-after clip' : 'clip'}>{label}</span>}
    </button>
  )
}

export function NoteButton({ note }: { readonly note: NoteMark }): ReactNode {
  const name = `Note: ${oneLine(note.text)}`

  return (
    <button
      type="button"
      className="note-mark"
      style={{ left: note.x }}
      tabIndex={-1}
      aria-label={name}
      title={name}
      onClick={() => selectSpan(note.span)}
    >
      <StickyNote aria-hidden />
    </button>
  )
}

function toneOf(span: Span): string | undefined {
  if (span.kind === 'mark') return span.mark.tone
  return span.kind === 'request' && span.purpose !== 'main' ? 'side' : undefined
}

/** The cursor cannot stand inside a sub-agent, so all of its work comes with the end of its call. */
function whenOf(span: Span, at: number, owner: LaneOwner | undefined): 'past' | 'now' | 'future' {
  if (!owner) return span.seq >= at ? 'future' : isOver(span, at) ? 'past' : 'now'
  if (at !== Infinity && owner.under && !isOver(owner.under, at)) return 'future'
  return span.end ? 'past' : 'now'
}

function tipOf(span: Span, name: string): string {
  const { kind, step, began, ended } = span
  const facts = [
    name,
    kind !== 'step' && step !== undefined && `step ${step}`,
    kind !== 'mark' && isTimed(span) && ended !== undefined && formatDuration(ended - began),
  ]
  const heading = facts.filter(Boolean).join(' · ')
  return span.kind === 'call' ? `${heading}\n${glance(argumentsOf(span, Infinity))}` : heading
}
