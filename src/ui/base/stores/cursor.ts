import { create } from 'zustand'
import type { PastStop } from '../../../debugger/history'
import { countBefore } from '../../../log/log'
import type { Trace } from '../../../trace/trace'
import { type Route, writeRoute } from './route'
import { select, setCursor, useSession, type View } from './session'
import { mayDiscard } from './unsaved'

/** Playback skips a wait longer than this, such as a pause or the time between two turns. */
const LONGEST_GAP_MS = 3000
const LOOKAHEAD_EVENTS = 2000

export const usePlayback = create(() => ({ playing: false, speed: 1 }))

let frame = 0

/** Moves every panel to the moment at which the log was `at` long. */
export function moveCursor(at: number, how: 'push' | 'replace' = 'push'): void {
  if (at !== useSession.getState().view.at && !mayDiscard('cursor')) return

  cancelAnimationFrame(frame)
  usePlayback.setState({ playing: false })
  setCursor(at)
  writeRoute(sessionRoute(), how)
}

/** Where the user is in the session on screen. */
export function sessionRoute(): Route {
  const { id, view, selection } = useSession.getState()
  return { session: id, at: isPast(view) ? view.at : undefined, event: selection?.seq }
}

/** Moves the cursor, and lets the inspector show what stands there. */
export function visit(at: number, how?: 'push' | 'replace'): void {
  if (!mayDiscard('cursor')) return

  select(undefined)
  moveCursor(at, how)
}

export function isPast({ at }: View): boolean {
  return at !== Infinity
}

/** The last named stop at or before `at`. */
export function stopBy({ stops }: Trace, at: number): PastStop | undefined {
  return stops[countBefore(stops, at + 1) - 1]
}

export function stopAfter({ stops }: Trace, at: number): PastStop | undefined {
  return stops[countBefore(stops, at + 1)]
}

export function stepBack(): void {
  const { trace, at } = useSession.getState().view
  const stop = stopBy(trace, at - 1)
  if (stop) visit(stop.seq)
}

/** Plays the log from the cursor, or from its start, as it was recorded. */
export function play(): void {
  if (!mayDiscard('cursor')) return

  const { view } = useSession.getState()
  const { trace } = view
  let at = isPast(view) ? view.at : 1
  let budget = 0
  let last = performance.now()

  const advance = (now: number): void => {
    budget += Math.max(0, now - last) * usePlayback.getState().speed
    last = now

    for (const gap of gapsFrom(trace, at)) {
      if (gap > budget) break
      budget -= gap
      at++
    }

    const shown = useSession.getState().view
    if (shown.trace !== trace) {
      usePlayback.setState({ playing: false })
    } else if (at >= trace.log.length) {
      moveCursor(Infinity, 'replace')
    } else {
      if (at !== shown.at) setCursor(at)
      frame = requestAnimationFrame(advance)
    }
  }

  select(undefined)
  usePlayback.setState({ playing: true })
  frame = requestAnimationFrame(advance)
}

/** The wait before each event from `at` on. */
function gapsFrom({ log }: Trace, at: number): number[] {
  const times = log
    .entries(at - 1, at + LOOKAHEAD_EVENTS)
    .flatMap((entry) =>
      entry.type === 'assistant/chunks' ? entry.offsets.map((o) => entry.time + o) : entry.time,
    )

  return times.slice(1).map((time, index) => {
    const gap = time - (times[index] ?? time)
    return gap > LONGEST_GAP_MS ? 0 : Math.max(0, gap)
  })
}
