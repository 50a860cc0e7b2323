import { groupBy } from '../../../lib/group-by'
import { countBefore } from '../../../log/log'
import { type SessionAt, type SubAgentAt, subAgentsAt } from '../../../trace/session-at'
import type { Span } from '../../../trace/span'
import { startingCall } from '../../../trace/sub-agent'
import { type Fold, withFolds } from './folds'
import { remindersByTurn } from './reminders'
import { hasOwnRow, isShown } from './shown-spans'

/** A fold is open while any of its spans is in here, so it stays open as it grows or splits. A sub-agent is here by its id. */
export type Opened = ReadonlySet<Span | string>

interface Placed {
  readonly key: string
  readonly session: SessionAt
  /** How many sub-agents it is inside. */
  readonly depth: number
}

/** A `note` stands for a span that would be no row without it. */
export type SpanLine = Placed & { readonly kind: 'span' | 'note'; readonly span: Span }
export type FoldLine = Placed & {
  readonly kind: 'fold'
  readonly fold: Fold
  readonly isOpen: boolean
}
export type SubAgentLine = Placed & {
  readonly kind: 'sub-agent'
  readonly subAgent: SubAgentAt
  readonly isOpen: boolean
}
export type Line = SpanLine | FoldLine | SubAgentLine

/** The conversation as one flat list, with what is inside each fold and sub-agent that is open. */
export function outlineOf(session: SessionAt, opened: Pick<Opened, 'has'>, depth = 0): Line[] {
  const { id, trace } = session
  const lines: Line[] = []
  const { rows, remindersAt } = rowsOf(session, opened)
  const subAgents = groupBy(subAgentsAt(session), (one) => rowBefore(one, session, rows))

  const addSubAgentsAfter = (span: Span | undefined): void => {
    for (const subAgent of subAgents.get(span) ?? []) {
      const isOpen = opened.has(subAgent.id)

      lines.push({ kind: 'sub-agent', key: subAgent.id, session, depth, subAgent, isOpen })
      if (isOpen) for (const line of outlineOf(subAgent, opened, depth + 1)) lines.push(line)
    }
  }

  const addSpan = (span: Span): void => {
    const kind = span.note && !hasOwnRow(span, session) ? 'note' : 'span'
    const reminders = remindersAt.get(span)

    if (reminders) lines.push(foldLine(reminders, 'reminders'))
    if (!reminders?.includes(span) || isOpen(reminders, opened))
      lines.push({ kind, key: `${id} ${span.key}`, session, depth, span })
    addSubAgentsAfter(span)
  }

  const addFold = (fold: Fold): void => {
    const line = foldLine(fold, 'fold')

    lines.push(line)
    if (line.isOpen) fold.forEach(addSpan)
  }

  const foldLine = (fold: Fold, name: string): FoldLine => {
    const key = `${id} ${fold[0]?.key} ${name}`
    return { kind: 'fold', key, session, depth, fold, isOpen: isOpen(fold, opened) }
  }

  // The calls of a noted step stay beside its note.
  const notedSteps = new Set(
    [...trace.noted].flatMap((span) => (span.kind !== 'call' && span.step) || []),
  )
  const standsOut = (span: Span): boolean =>
    subAgents.has(span) || remindersAt.has(span) || notedSteps.has(span.step ?? 0)

  addSubAgentsAfter(undefined)
  for (const group of withFolds(rows, session, standsOut)) {
    if ('kind' in group) addSpan(group)
    else addFold(group)
  }
  return lines
}

function isOpen(fold: Fold, opened: Pick<Opened, 'has'>): boolean {
  return fold.some((span) => opened.has(span))
}

/** A turn's reminders share one fold, which stands at the first. The others are rows only while it is open. */
function rowsOf(
  session: SessionAt,
  opened: Pick<Opened, 'has'>,
): { rows: Span[]; remindersAt: Map<Span | undefined, Fold> } {
  const { trace, at } = session
  const spans = trace.spans.slice(0, countBefore(trace.spans, at))
  const folds = remindersByTurn(spans, session)
  const hidden = new Set(folds.flatMap((fold) => (isOpen(fold, opened) ? [] : fold.slice(1))))

  return {
    rows: spans.filter((span) => isShown(span, session) && !hidden.has(span)),
    remindersAt: new Map(folds.map((fold) => [fold[0], fold])),
  }
}

/** A sub-agent stands under its call. With none known, it goes by when it began, or else last. */
function rowBefore(subAgent: SubAgentAt, { trace }: SessionAt, rows: Span[]): Span | undefined {
  const began = subAgent.trace.spans[0]?.start.time || Infinity
  return startingCall(trace, subAgent) ?? rows.findLast(({ start }) => start.time <= began)
}
