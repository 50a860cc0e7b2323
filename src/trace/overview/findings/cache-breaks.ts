import { groupBy } from '../../../lib/group-by'
import { count, formatDuration, formatTokens } from '../../../lib/numbers'
import { countBefore } from '../../../log/log'
import type { Usage } from '../../../log/request'
import type { Trace } from '../../trace'
import type { SizedContext } from '../context'
import { headerChange } from './cache-causes'
import { type Evidence, type Finding, placeOf, sumBy } from './finding'

/** Providers cache nothing much shorter, and cache in blocks, so that a smaller loss is only rounding. */
const MIN_LOST_TOKENS = 2000
/** The shortest time for which providers keep a cache. */
const EXPIRY_MS = 300_000

/** The reasons for a `surface/replace` that set out to start afresh. Losing the cache is then no fault. */
const FRESH_STARTS = ['summary', 'round', 'rewind']

const REWRITES: Record<string, string> = {
  prune: 'An earlier result was pruned',
  edit: 'An earlier message was edited',
}

interface Break {
  readonly context: SizedContext
  readonly cause: string
  /** Breaks of one kind are told together. */
  readonly kind: string
  readonly lost: number
}

export function findCacheBreaks({ trace, contexts, tokens }: Evidence): Finding[] {
  const breaks = contexts.flatMap((context, place) => {
    const before = contexts[place - 1]
    return (before && !isFreshStart(trace, before, context) && breakAt(before, context)) || []
  })

  return [...groupBy(breaks, ({ kind }) => kind).values()].flatMap((group) => {
    const [first] = group
    if (!first) return []

    const lost = sumBy(group, (one) => one.lost)
    const isCounted = group.every(({ context }) => context.usage?.cachedTokens !== undefined)
    const over = group.length > 1 ? `Over ${count(group.length, 'such step')}, about` : 'About'
    const effect = isCounted ? 'missed the cache' : 'could not come from a cache'

    return {
      kind: 'cache-break',
      isFailure: false,
      text: `${first.cause}. ${over} ${formatTokens(lost)} tokens ${effect}.`,
      places: group.map(({ context }) => placeOf(context.request)),
      lead: placeOf(first.context.request),
      weight: lost / tokens,
    }
  })
}

function isFreshStart({ spans }: Trace, before: SizedContext, after: SizedContext): boolean {
  const [from, to] = [before, after].map(({ request }) => countBefore(spans, request.seq))
  const isHandedOff = spans.slice(from, to).some(({ start }) => start.type === 'agent/hand-off')

  return isHandedOff || FRESH_STARTS.includes(after.rewrite?.event.data.reason ?? '')
}

/** A change to the request's start shows a break whether or not a cache was in use. Any other shows only in the counts. */
function breakAt(before: SizedContext, after: SizedContext): Break | undefined {
  const change = changeBetween(before, after)
  const reusable = change ? before.tokens : inCache(before.usage)
  const reused = after.usage?.cachedTokens ?? change?.keptTokens ?? 0
  const lost = Math.min(reusable, after.tokens) - reused
  if (lost < MIN_LOST_TOKENS) return undefined

  if (change) return { context: after, lost, cause: change.cause, kind: change.kind }
  if (!after.usage) return undefined

  const idleMs = after.request.start.time - before.request.start.time
  const hasExpired = idleMs >= EXPIRY_MS
  const cause = hasExpired
    ? `${formatDuration(idleMs)} had passed since the last request, so the cache may have expired`
    : 'The log shows no cause'
  return { context: after, lost, cause, kind: hasExpired ? 'expiry' : 'unknown' }
}

function inCache(usage: Usage | undefined): number {
  return (usage?.cachedTokens ?? 0) + (usage?.cacheWriteTokens ?? 0)
}

function changeBetween(
  before: SizedContext,
  { header, rewrite, parts, rate }: SizedContext,
): { cause: string; kind: string; keptTokens: number } | undefined {
  const change = headerChange(before.header, header)
  if (change) return { ...change, keptTokens: parts.prompt * change.keptShare }
  if (!rewrite) return undefined

  const { reason } = rewrite.event.data
  const cause = (Object.hasOwn(REWRITES, reason) && REWRITES[reason]) || 'Earlier messages changed'
  return { cause, kind: cause, keptTokens: parts.prompt + rewrite.keptSize * rate }
}
