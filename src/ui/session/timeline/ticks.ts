import { endOf, type Frame } from './layout'

const TICK_PX = 72
const SECOND = 1000
const MINUTE = 60 * SECOND
const HOUR = 60 * MINUTE

const INTERVALS = [
  ...[1, 2, 5, 10, 20, 50, 100, 200, 500],
  ...[SECOND, MINUTE].flatMap((unit) => [1, 2, 5, 10, 15, 30].map((times) => times * unit)),
]

/** Round times in a frame, far enough apart to be labelled. */
export function ticksIn(frame: Frame): { x: number; label: string }[] {
  const { from, unit, width } = frame
  const least = TICK_PX / unit
  const every = INTERVALS.find((ms) => ms >= least) ?? Math.ceil(least / HOUR) * HOUR
  const ticks = []

  for (let ms = Math.ceil(from / every) * every; ms < endOf(frame); ms += every) {
    const x = (ms - from) * unit
    if (x < width - TICK_PX / 2) ticks.push({ x, label: clockOf(ms) })
  }
  return ticks
}

/** Such as `1.5 s`, `2:05` or `1:02:05.5`. A rounded duration would give neighbouring ticks one label. */
function clockOf(ms: number): string {
  const seconds = (ms % MINUTE) / SECOND
  if (ms < MINUTE) return `${seconds} s`

  const padded = (amount: number): string => `${amount < 10 ? '0' : ''}${amount}`
  const minutes = Math.floor((ms % HOUR) / MINUTE)
  const start = ms < HOUR ? minutes : `${Math.floor(ms / HOUR)}:${padded(minutes)}`
  return `${start}:${padded(seconds)}`
}
