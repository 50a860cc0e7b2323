import { useEffect, useMemo, useState } from 'react'
import { throttle } from '../../../lib/throttle'
import { type Overview, overviewOf } from '../../../trace/overview'
import type { LatePrice } from '../../../trace/spend'
import type { Trace } from '../../../trace/trace'
import { afterPress } from '../../base/presses'
import { useSession } from '../../base/stores/session'
import { useLatePrice } from '../usage/figures'

/** A live run logs events far faster than anyone can read its figures. */
const REFRESH_MS = 400

interface Known {
  readonly lines: number
  readonly latePrice: LatePrice
  readonly overview: Overview
}

const known = new WeakMap<Trace, Known>()

/** A trace's overview, which is worked out again only when its log or a price has changed. */
export function cachedOverview(trace: Trace, latePrice: LatePrice): Overview {
  const lines = trace.lines.length
  const last = known.get(trace)
  if (last?.lines === lines && last.latePrice === latePrice) return last.overview

  const overview = overviewOf(trace, latePrice)
  known.set(trace, { lines, latePrice, overview })
  return overview
}

/** Of the whole session on screen, wherever the cursor is. */
export function useOverview(): Overview {
  const trace = useSession(({ view }) => view.trace)
  const latePrice = useLatePrice()
  const [lines, setLines] = useState(trace.lines.length)

  useEffect(() => {
    const refresh = throttle(async () => {
      await afterPress()
      setLines(trace.lines.length)
    }, REFRESH_MS)

    refresh()
    return useSession.subscribe(refresh)
  }, [trace])

  // A trace grows in place, and `lines` tells when.
  return useMemo(() => cachedOverview(trace, latePrice), [trace, latePrice, lines])
}
