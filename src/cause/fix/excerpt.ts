import { type Line, linesOf } from '../../experiments/running/transcript'
import { headAndTail } from '../../lib/shorten'
import { Log } from '../../log/log'
import type { Message } from '../../log/message'
import { Trace } from '../../trace/trace'

/** How many lines are shown before the step, from it on, and at the end of the run. */
const LINES = { before: 6, after: 3, last: 3 }

/** Of a longer line, so many characters are shown from each end. */
const KEPT_CHARS = 300

const DECISIVE = '(The next step decides whether the run fails.)'

/** A run in a few lines: the user's first and last message, what lies around `step`, and its end. */
export function excerptOf(log: Log, history: readonly Message[], step?: number): string {
  const trace = new Trace(log)
  const lines = linesOf(history, trace)
  const focus = step === undefined ? undefined : placeOfStep(trace, history, step)
  const middle = focus ?? lines.length - LINES.last
  const isUsers = ({ from }: Line): boolean => from === 'user'
  const requests = [lines.findIndex(isUsers), lines.findLastIndex(isUsers)]

  const isShown = (place: number): boolean =>
    requests.includes(place) ||
    (place >= middle - LINES.before && place < middle + LINES.after) ||
    place >= lines.length - LINES.last

  return lines
    .flatMap(({ from, text }, place) => {
      if (!isShown(place)) return isShown(place - 1) ? '(…)' : []

      const line = `${from}: ${headAndTail(text, KEPT_CHARS)}`
      return place === focus ? [DECISIVE, line] : line
    })
    .join('\n')
}

/** How many lines come before that step's reply. */
function placeOfStep(trace: Trace, history: readonly Message[], step: number): number | undefined {
  const seq = trace.steps[step - 1]?.request?.seq
  if (seq === undefined) return undefined

  return linesOf(history, new Trace(new Log(trace.log.entries(0, seq)))).length
}
