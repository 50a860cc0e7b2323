import { defaultRangeExtractor, useVirtualizer, type VirtualItem } from '@tanstack/react-virtual'
import { dequal } from 'dequal'
import {
  type RefCallback,
  type RefObject,
  startTransition,
  useEffect,
  useEffectEvent,
  useLayoutEffect,
  useMemo,
  useState,
} from 'react'
import type { AnswerRows } from '../../../worker/api'
import { useAnswers } from '../use-asked'
import { useWorkbench } from '../use-experiment'
import { usePlace } from './place'

const TYPICAL_HEIGHT = 130
const OVERSCAN = 2
/** Answers are fetched for so many more rows on each side, so that slow scrolling meets no gap. */
const FETCHED_AHEAD = 4
const STREAM_MS = 120

interface RowInView extends Pick<VirtualItem, 'index' | 'start' | 'size'> {
  /** Its case's place in the experiment. */
  readonly row: number
}

interface Rows {
  readonly answers: AnswerRows | undefined
  readonly inView: readonly RowInView[]
  /** Of the rows that the filter leaves. */
  readonly count: number
  readonly height: number
  readonly measure: RefCallback<HTMLElement>
}

/** The rows in view and their answers. The row `kept` stays, whatever is scrolled or filtered, since the user is working in it. */
export function useRows(
  scroller: RefObject<HTMLElement | null>,
  cases: number,
  kept: number | undefined,
): Rows {
  const [left] = useState(() => usePlace.getState().left)
  const [answers, setAnswers] = useState(left?.answers)
  const { filter, picks, sampled } = usePlace()

  const matching = filter === 'all' ? undefined : answers?.matching
  const rows = useMemo(() => {
    const wanted = matching && new Set([...matching, kept])
    return Array.from({ length: cases }, (_, row) => row).filter((row) => wanted?.has(row) ?? true)
  }, [cases, matching, kept])
  const keptIndex = kept === undefined ? -1 : rows.indexOf(kept)

  const list = useVirtualizer({
    count: rows.length,
    overscan: OVERSCAN,
    estimateSize: () => TYPICAL_HEIGHT,
    getScrollElement: () => scroller.current,
    getItemKey: useMemo(() => (index: number) => rows[index] ?? index, [rows]),
    rangeExtractor: (range) =>
      [...new Set([...defaultRangeExtractor(range), keptIndex])]
        .filter((index) => index >= 0)
        .sort((a, b) => a - b),
    initialOffset: left?.scrollTop,
    initialMeasurementsCache: left?.heights,
    useFlushSync: false,
  })

  const inView = list.getVirtualItems().map((item) => ({ ...item, row: rows[item.index] ?? 0 }))
  const { startIndex = 0, endIndex = 0 } = list.range ?? {}
  const margin = OVERSCAN + FETCHED_AHEAD
  const near = rows.slice(Math.max(0, startIndex - margin), endIndex + margin + 1)
  const wanted = {
    filter,
    picks,
    sampled,
    rows: kept === undefined ? near : [...new Set([...near, kept])],
  }

  useAnswers(
    (shown, id) => shown.answers(id, wanted),
    JSON.stringify([wanted, useStreamTick()]),
    (latest) => startTransition(() => setAnswers((old) => (dequal(old, latest) ? old : latest))),
  )

  const remember = useEffectEvent(({ scrollTop, scrollLeft }: HTMLElement) =>
    usePlace.setState({ left: { scrollTop, scrollLeft, answers, heights: list.takeSnapshot() } }),
  )
  useLayoutEffect(() => {
    const element = scroller.current
    element?.scrollTo({ left: left?.scrollLeft })

    return () => void (element && remember(element))
  }, [scroller, left])

  useEffect(
    () =>
      usePlace.subscribe((place, old) => {
        // All cases come back when one is added, at the end, and the user is not taken away from there.
        if (place.filter !== old.filter && place.filter !== 'all')
          scroller.current?.scrollTo({ top: 0 })
      }),
    [scroller],
  )

  return {
    ...{ answers, inView, count: rows.length },
    height: list.getTotalSize(),
    measure: list.measureElement,
  }
}

/** Counts up while there are runs, whose text grows with no word from the worker. */
function useStreamTick(): number {
  const isRunning = useWorkbench((store) => store.isRunning)
  const [tick, setTick] = useState(0)

  useEffect(() => {
    if (!isRunning) return

    const timer = setInterval(() => setTick((old) => old + 1), STREAM_MS)
    return () => clearInterval(timer)
  }, [isRunning])

  return tick
}
