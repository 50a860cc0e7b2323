import { type RefObject, useEffect, useRef } from 'react'

const NEAR_END_PX = 8

/** Keeps a scroller at its end as its content grows, until the user scrolls up. */
export function useFollow(scroller: RefObject<HTMLElement | null>): RefObject<boolean> {
  const following = useRef(true)

  useEffect(() => {
    const element = scroller.current
    if (!element?.firstElementChild) return

    let lastTop = element.scrollTop
    const onScroll = (): void => {
      const { scrollTop, scrollHeight, clientHeight } = element
      if (scrollHeight - scrollTop - clientHeight < NEAR_END_PX) following.current = true
      else if (scrollTop < lastTop) following.current = false
      lastTop = scrollTop
    }

    const observer = new ResizeObserver(() => {
      if (following.current) element.scrollTop = element.scrollHeight
      lastTop = element.scrollTop
    })

    observer.observe(element)
    observer.observe(element.firstElementChild)
    element.addEventListener('scroll', onScroll)

    return () => {
      observer.disconnect()
      element.removeEventListener('scroll', onScroll)
    }
  }, [scroller])

  return following
}
