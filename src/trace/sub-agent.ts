import { memoize } from '../lib/memoize'
import type { CallSpan, Span } from './span'
import type { Trace } from './trace'

/** A session that another one started, with those that it started in turn. */
export interface SubAgent {
  readonly id: string
  readonly name: string
  /** The call that started it, by its id in its parent's log, if that is known. */
  readonly callId: string | undefined
  readonly trace: Trace
  readonly subAgents: readonly SubAgent[]
}

const callIndexOf = memoize((_: Trace) => ({ read: 0, byId: new Map<string, CallSpan>() }))

/** The parent's call that started a sub-agent. */
export function startingCall(parent: Trace, { callId }: SubAgent): CallSpan | undefined {
  const index = callIndexOf(parent)
  const unread: readonly Span[] = parent.spans.slice(index.read)

  for (const span of unread) if (span.kind === 'call') index.byId.set(span.start.data.callId, span)
  index.read = parent.spans.length

  return callId === undefined ? undefined : index.byId.get(callId)
}

/** The sub-agents that had been started before the cursor `at`. One with no known call always counts. */
export function startedBefore(
  parent: Trace,
  subAgents: readonly SubAgent[],
  at: number,
): SubAgent[] {
  return subAgents.filter((subAgent) => (startingCall(parent, subAgent)?.seq ?? 0) < at)
}
