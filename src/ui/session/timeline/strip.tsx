import { type ReactNode, useRef } from 'react'
import { count } from '../../../lib/numbers'
import { dragAlong } from './drag'
import type { Framing } from './framing'
import { endOf, type Frame } from './layout'
import { outlineOf, type Slice } from './outline'

const SLICE_PX = 4
const HEIGHT_PX = { whole: 22, least: 3, most: 14 }
/** An arrow key moves the frame by this share of its width. */
const KEY_SHARE = 0.5

interface StripProps {
  readonly framing: Framing
  readonly frame: Frame
  readonly onPan: (from: number) => void
}

/** The whole run, with its failures, its notes and the part that is in view. */
export function Strip({ framing, frame, onPan }: StripProps): ReactNode {
  const { length, extent, lastFrom, width } = framing
  const slices = outlineOf(framing, Math.floor(width / SLICE_PX))
  /** How far into the frame the pointer holds it. */
  const grip = useRef(0)

  const drag = dragAlong((share, isPress) => {
    const inFrame = share * length - frame.from
    if (isPress) grip.current = inFrame >= 0 && inFrame <= extent ? inFrame : extent / 2
    onPan(share * length - grip.current)
  })

  const stride = extent * KEY_SHARE
  const strides = Math.ceil(lastFrom / stride - 0.01) || 0
  const percent = (position: number): string => `${(100 * position) / length}%`

  return (
    <div className="strip" title="The whole run. Taller is slower." {...drag}>
      <svg width={width} height={HEIGHT_PX.whole} aria-hidden>
        <path className="strip-steps" d={pathOf(slices, stepShape)} />
        <path className="strip-failures" d={pathOf(slices, failureShape)} />
        <path className="strip-notes" d={pathOf(slices, noteShape)} />
      </svg>
      {strides > 0 && (
        <div
          className="strip-frame"
          style={{ left: percent(frame.from + extent / 2), width: percent(extent) }}
        />
      )}
      <input
        type="range"
        aria-label="Steps in view"
        aria-valuetext={describe(framing, frame)}
        max={strides}
        value={strides && Math.round((strides * frame.from) / lastFrom)}
        onChange={({ target }) => onPan((lastFrom * target.valueAsNumber) / strides)}
      />
    </div>
  )
}

function pathOf(slices: readonly Slice[], shapeOf: (slice: Slice) => string): string {
  return slices
    .map((slice, nth) => `M${(nth + 0.5) * SLICE_PX} ${HEIGHT_PX.whole}${shapeOf(slice)}`)
    .join('')
}

function stepShape({ height }: Slice): string {
  const { least, most } = HEIGHT_PX
  return `v-${Math.round(least + height * (most - least))}`
}

/** A full bar with a dot above it, which no step's bar has. */
function failureShape({ hasFailure }: Slice): string {
  return hasFailure ? `v-${HEIGHT_PX.most}m0 -2v-3` : ''
}

/** A small triangle above the bars. */
function noteShape({ hasNote }: Slice): string {
  return hasNote ? `m-4 -${HEIGHT_PX.whole}h8l-4 6z` : ''
}

function describe({ track, axis }: Framing, frame: Frame): string {
  const { steps } = track.trace
  if (steps.length === 0) return 'No steps'

  const [first, last] = [frame.from, endOf(frame)].map((at) => track.indexAt(steps, at, axis) + 1)
  return `${first} to ${last} of ${count(steps.length, 'step')}`
}
