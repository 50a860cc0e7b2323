import { useState } from 'react'
import type { Span } from '../../../trace/span'
import type { Framing, Place } from './framing'
import type { Frame } from './layout'
import type { Axis } from './track'

/** Where the frame is, and what it was last moved for. */
interface Aim {
  readonly place: Place
  readonly at: number
  readonly selected: Span | undefined
  readonly axis: Axis
}

/** The frame, which goes to the selection or the cursor whenever that changes, and a way to move it. */
export function useFrame(
  framing: Framing,
  at: number,
  selected: Span | undefined,
): [Frame, pan: (from: number) => void] {
  const { axis, width } = framing
  const [last, setAim] = useState<Aim>({ place: 'end', at: Infinity, selected: undefined, axis })
  let aim = last

  if (width > 0 && (at !== last.at || selected !== last.selected || axis !== last.axis)) {
    aim = { place: nextPlace(framing, last, at, selected), at, selected, axis }
    setAim(aim)
  }
  return [framing.frameAt(aim.place), (from) => setAim({ ...aim, place: framing.panned(from) })]
}

function nextPlace(framing: Framing, last: Aim, at: number, selected: Span | undefined): Place {
  if (framing.axis !== last.axis) {
    const place = last.place === 'end' ? 'end' : { span: last.place.span, beyond: 0 }
    if (selected) return framing.revealing(selected, place)
    return at === Infinity ? place : framing.following(at, place)
  }

  return selected && selected !== last.selected
    ? framing.revealing(selected, last.place)
    : framing.following(at, last.place)
}
