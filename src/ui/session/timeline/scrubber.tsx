import { CirclePause, CirclePlay } from 'lucide-react'
import type { ReactNode } from 'react'
import { describeStop } from '../../../debugger/stops'
import { countBefore } from '../../../log/log'
import { Button, IconButton } from '../../base/controls/button'
import { isPast, moveCursor, play, usePlayback, visit } from '../../base/stores/cursor'
import { useSession, useView } from '../../base/stores/session'
import { dragAlong } from './drag'
import { firstWhere } from './first-where'
import type { Framing } from './framing'

const SPEEDS = [1, 4, 16]

function nextSpeed(): void {
  usePlayback.setState(({ speed }) => ({ speed: SPEEDS[SPEEDS.indexOf(speed) + 1] ?? 1 }))
}

function holdPlayback(): void {
  moveCursor(useSession.getState().view.at, 'replace')
}

export function Playback(): ReactNode {
  const { playing, speed } = usePlayback()

  return (
    <div className="playback">
      {playing ? (
        <IconButton icon={CirclePause} label="Hold playback" onClick={holdPlayback} />
      ) : (
        <IconButton icon={CirclePlay} label="Play back" onClick={play} />
      )}
      <Button look="quiet" title="Playback speed" repeats onClick={nextSpeed}>
        {speed}×
      </Button>
    </div>
  )
}

/** Moves the cursor from stop to stop, on the strip's scale. Its right end is the present. */
export function Scrubber({ framing }: { readonly framing: Framing }): ReactNode {
  const view = useView()
  const { track, axis, length } = framing
  const { stops } = view.trace
  const index = isPast(view) ? countBefore(stops, view.at + 1) - 1 : stops.length
  const stop = stops[index]

  const scrubTo = (place: number): void => {
    // One entry in the browser's history for leaving the present, not one for each stop passed.
    if (place !== index) visit(stops[place]?.seq ?? Infinity, isPast(view) ? 'replace' : 'push')
  }

  const drag = dragAlong((share) =>
    scrubTo(firstWhere(stops, ({ seq }) => track.cursor(seq, axis) >= share * length)),
  )
  const share = isPast(view) ? track.cursor(view.at, axis) / length : 1

  return (
    <div className="scrubber" title="The cursor" {...drag}>
      <div className="scrubber-thumb" style={{ left: `${100 * share}%` }} />
      <input
        type="range"
        aria-label="Cursor"
        aria-valuetext={stop ? describeStop(stop) : 'now'}
        max={stops.length}
        value={index}
        onChange={(event) => scrubTo(event.target.valueAsNumber)}
      />
    </div>
  )
}
