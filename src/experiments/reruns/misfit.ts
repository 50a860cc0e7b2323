import type { Experiment } from '../../formats/experiment-file'
import { count } from '../../lib/numbers'
import { recordingOf } from './recording'

/** Why an experiment's `fromStep` cannot apply, if it cannot. */
export function misfitOfRerun({
  fromStep,
  start,
  prompt,
  variants,
}: Experiment): string | undefined {
  if (fromStep === undefined) return undefined
  if (!start) return '"fromStep" names a step of "start", and there is none.'
  if (prompt.trim() !== '')
    return 'With "fromStep", the messages of "start" are sent again, so there can be no "prompt".'

  const { steps } = recordingOf(start.log)
  if (steps === 0) return '"fromStep" names a step of "start", which has no steps.'
  if (fromStep > steps + 1)
    return `"fromStep" is ${fromStep}, but "start" has ${count(steps, 'step')}. Give 1 to ${steps}, or ${steps + 1} to grade it as it is.`

  const edited = fromStep > steps ? variants.find(({ edits }) => edits?.length) : undefined
  return (
    edited &&
    `Variant "${edited.name}": with a "fromStep" of ${fromStep} nothing is run, so its "edits" cannot apply.`
  )
}
