import type { Framing } from './framing'
import type { Axis, Track } from './track'

/** A slice of the whole run. */
export interface Slice {
  /** How long its steps took, from 0 to 1 for the slice whose steps took longest. */
  readonly height: number
  /** Something failed in it, perhaps in a sub-agent. */
  readonly hasFailure: boolean
  readonly hasNote: boolean
}

/** The whole run in equal slices of the axis. */
export function outlineOf({ track, axis, length }: Framing, slices: number): Slice[] {
  const size = length / slices
  const sliceAt = (position: number): number => Math.floor(position / size)
  const failed = new Set(failuresOn(track, axis).map(sliceAt))
  const noted = new Set([...track.trace.noted].map((span) => sliceAt(track.start(span, axis))))
  const times = Array.from({ length: slices }, (_, slice) =>
    meanStepMs(track, axis, slice * size, (slice + 1) * size),
  )
  const longest = Math.max(1, ...times)

  // The root keeps one long wait from flattening all the rest.
  return times.map((ms, slice) => ({
    height: Math.sqrt(ms / longest),
    hasFailure: failed.has(slice),
    hasNote: noted.has(slice),
  }))
}

function failuresOn(track: Track, axis: Axis): number[] {
  return [
    ...[...track.failures].map((span) => track.start(span, axis)),
    ...track.branches.flatMap((branch) =>
      failuresOn(branch.track, axis).map((position) => branch.start[axis] + position),
    ),
  ]
}

function meanStepMs(track: Track, axis: Axis, from: number, to: number): number {
  const { steps } = track.trace
  const first = steps[track.indexAt(steps, from, axis)]
  const last = steps[track.indexAt(steps, to, axis)]

  return first && last ? (track.end(last, 'time') - first.began) / (last.step - first.step + 1) : 0
}
