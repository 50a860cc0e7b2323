import type { DOMAttributes, PointerEvent } from 'react'

/** Makes an element report where along its width, from 0 to 1, it is pressed and then dragged. */
export function dragAlong(
  onDrag: (share: number, isPress: boolean) => void,
): DOMAttributes<HTMLElement> {
  const report = ({ currentTarget, clientX }: PointerEvent, isPress: boolean): void => {
    const { left, width } = currentTarget.getBoundingClientRect()
    onDrag(Math.max(0, Math.min(1, (clientX - left) / width)), isPress)
  }

  return {
    onPointerDown(event) {
      if (event.button !== 0) return
      event.currentTarget.setPointerCapture(event.pointerId)
      report(event, true)
    },
    onPointerMove(event) {
      const isHeld = event.buttons === 1 && event.currentTarget.hasPointerCapture(event.pointerId)
      if (isHeld) report(event, false)
    },
    // The arrow keys then carry on from where the pointer left off.
    onClick: ({ currentTarget }) => currentTarget.querySelector('input')?.focus(),
  }
}
