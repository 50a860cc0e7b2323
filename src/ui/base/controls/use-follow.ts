import { type RefObject, useEffect, useRef } from 'react'

const NEAR_END_PX = 8
const GESTURE_MS = 500
const GESTURES = ['wheel', 'touchmove', 'keydown']

/** Keeps a scroller at its end as its content grows, until the user scrolls up. */
export function useFollow(scroller: RefObject<HTMLElement | null>): RefObject<boolean> {
  const following = useRef(true)

  useEffect(() => {
    const element = scroller.current
    if (!element?.firstElementChild) return

    let last = { top: element.scrollTop, height: element.scrollHeight }
    let gestureAt = -Infinity
    const listening = new AbortController()

    // Rows that turn out shorter than guessed also move the scroller up, but they change its height.
    const onScroll = (): void => {
      const { scrollTop: top, scrollHeight: height, clientHeight } = element
      const isUsers = height === last.height || performance.now() - gestureAt < GESTURE_MS

      if (height - top - clientHeight < NEAR_END_PX) following.current = true
      else if (top < last.top && isUsers) following.current = false
      last = { top, height }
    }

    const onGesture = (): void => {
      gestureAt = performance.now()
    }

    const observer = new ResizeObserver(() => {
      if (following.current) element.scrollTop = element.scrollHeight
      last = { top: element.scrollTop, height: element.scrollHeight }
    })

    const options = { signal: listening.signal, passive: true }
    element.addEventListener('scroll', onScroll, options)
    for (const type of GESTURES) element.addEventListener(type, onGesture, options)
    observer.observe(element)
    observer.observe(element.firstElementChild)

    return () => {
      observer.disconnect()
      listening.abort()
    }
  }, [scroller])

  return following
}
