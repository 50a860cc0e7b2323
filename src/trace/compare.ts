import { diffArrays } from 'diff'
import { textOf } from '../log/message'
import { argumentsOf } from './calls'
import { describeEvent, describeSource } from './describe'
import { conversationRows } from './rows'
import { contentAt, lastOf, type Span } from './span'
import { titleOf } from './title'
import type { Trace } from './trace'

/** Past this many differences, the rest of two sessions is lined up row by row. */
const MAX_EDITS = 2000

export interface Cell {
  readonly label: string
  readonly text: string
}

export interface Pair {
  readonly left: Cell | undefined
  readonly right: Cell | undefined
  readonly same: boolean
}

/** Two conversations side by side: how many rows they start with alike, and the rows from there. */
export function align(a: Trace, b: Trace): { shared: number; pairs: Pair[] } {
  const [left, right] = [cellsOf(a), cellsOf(b)]
  const differing = left.findIndex((cell, place) => !isSame(cell, right[place]))
  const shared = differing < 0 ? left.length : differing

  return { shared, pairs: lineUp(left.slice(shared), right.slice(shared)) }
}

/** What two runs said and called in one step, side by side. */
export function alignStep(a: Trace, b: Trace, step: number): Pair[] {
  const cellsIn = (trace: Trace): Cell[] =>
    conversationRows(trace, Infinity)
      .filter((span) => span.step === step && (span.kind === 'request' || span.kind === 'call'))
      .map(cellOf)

  return lineUp(cellsIn(a), cellsIn(b))
}

function isSame(one: Cell, other: Cell | undefined): boolean {
  return one.label === other?.label && one.text === other.text
}

function lineUp(left: Cell[], right: Cell[]): Pair[] {
  const changes = diffArrays(left, right, { comparator: isSame, maxEditLength: MAX_EDITS })
  if (!changes) return zip(left, right)

  return changes.flatMap(({ value, added, removed }, index): Pair[] => {
    const following = changes[index + 1]
    if (removed) return zip(value, following?.added ? following.value : [])
    if (added) return changes[index - 1]?.removed ? [] : zip([], value)
    return value.map((cell) => ({ left: cell, right: cell, same: true }))
  })
}

function zip(left: readonly Cell[], right: readonly Cell[]): Pair[] {
  const length = Math.max(left.length, right.length)
  return Array.from({ length }, (_, index) => ({
    left: left[index],
    right: right[index],
    same: false,
  }))
}

function cellsOf(trace: Trace): Cell[] {
  return conversationRows(trace, Infinity).map(cellOf)
}

function cellOf(span: Span): Cell {
  const message = contentAt(span, Infinity)
  const text = message?.deleted ? '(deleted)' : textOf(message?.content ?? [])

  switch (span.kind) {
    case 'message':
      return { label: describeSource(span.message.source), text }
    case 'request': {
      const error = lastOf(span, 'request/error', Infinity)?.data.error.message
      return {
        label: 'model',
        text: error ?? (text || textOf(message?.content ?? [], 'reasoning')),
      }
    }
    case 'call':
      return {
        label: `${titleOf(span)}${message?.simulated ? ' (simulated)' : ''}`,
        text: `${argumentsOf(span, Infinity)}\n→ ${text}`,
      }
    default: {
      const nodes =
        'dag' in span.start.data ? span.start.data.dag.map(({ id }) => id).join(', ') : ''
      return {
        label: titleOf(span),
        text: `${describeEvent(span.end ?? span.start)}\n${nodes}`.trim(),
      }
    }
  }
}
