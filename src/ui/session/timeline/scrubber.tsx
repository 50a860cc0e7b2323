import { CirclePause, CirclePlay } from 'lucide-react'
import type { ReactNode } from 'react'
import { describeStop } from '../../../debugger/stops'
import { countBefore } from '../../../log/log'
import { Button, IconButton } from '../../base/controls/button'
import { isPast, moveCursor, play, usePlayback, visit } from '../../base/stores/cursor'
import { useView } from '../../base/stores/session'

const SPEEDS = [1, 4, 16]

function nextSpeed(): void {
  usePlayback.setState(({ speed }) => ({ speed: SPEEDS[SPEEDS.indexOf(speed) + 1] ?? 1 }))
}

/** Moves the cursor from stop to stop. Its right end is the present. */
export function Scrubber(): ReactNode {
  const view = useView()
  const { playing, speed } = usePlayback()
  const { stops } = view.trace
  const index = isPast(view) ? countBefore(stops, view.at + 1) - 1 : stops.length
  const stop = stops[index]

  const scrubTo = (place: number): void => {
    // One entry in the browser's history for leaving the present, not one for each stop passed.
    visit(stops[place]?.seq ?? Infinity, isPast(view) ? 'replace' : 'push')
  }

  return (
    <div className="scrubber row">
      {playing ? (
        <IconButton
          icon={CirclePause}
          label="Hold playback"
          onClick={() => moveCursor(view.at, 'replace')}
        />
      ) : (
        <IconButton icon={CirclePlay} label="Play back" onClick={play} />
      )}
      <Button look="quiet" title="Playback speed" repeats onClick={nextSpeed}>
        {speed}×
      </Button>
      <input
        type="range"
        className="grow"
        aria-label="Cursor"
        aria-valuetext={stop ? describeStop(stop) : 'now'}
        max={stops.length}
        value={index}
        onChange={(event) => scrubTo(event.target.valueAsNumber)}
      />
    </div>
  )
}
