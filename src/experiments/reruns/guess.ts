import { apply } from '../../agent/fold'
import { initialState } from '../../agent/state'
import type { Experiment } from '../../formats/experiment-file'
import { stringifyJson } from '../../lib/json'
import { memoize } from '../../lib/memoize'
import { addUsage, type Usage } from '../../log/request'
import { sizeOf, totalSize } from '../../plugins/compaction/size'
import { contentAt } from '../../trace/span'
import { sumOf } from '../../trace/spend'
import type { Pairing } from '../grid'
import { DecisionWatch } from './decision-watch'
import { type Recording, recordingOf } from './recording'

const CHARS_A_TOKEN = 4

/** What each step took, with the side requests that followed it. Without token counts, it goes by the text. */
const usageByStep = memoize((recording: Recording): Usage[] => {
  const { trace, log } = recording
  const state = initialState()
  const sizeOfHeader = memoize((header: object) => stringifyJson(header).length)
  let folded = 0

  return trace.steps.slice(0, recording.steps).map(({ seq, step, request }) => {
    const { inputTokens, outputTokens } = sumOf(trace, seq, trace.steps[step]?.seq)
    if (inputTokens > 0) return { inputTokens, outputTokens }

    for (const event of log.eventsIn(folded, request?.seq ?? seq)) apply(state, event, [])
    folded = request?.seq ?? seq

    const read = sizeOfHeader(state.header ?? state.config) + totalSize(state.surface.items)
    const content = (request && contentAt(request, Infinity)?.content) ?? []
    return {
      inputTokens: Math.ceil(read / CHARS_A_TOKEN),
      outputTokens: Math.ceil(sizeOf({ role: 'assistant', content }) / CHARS_A_TOKEN),
    }
  })
})

/** The usage of each step that a rerun takes. One that goes another way may not end early, so all the steps count. */
export function guessedSteps({ start, fromStep = 1, mode }: Experiment, pairing: Pairing): Usage[] {
  if (!start) return []

  const recording = recordingOf(start.log)
  const decidedAt = new DecisionWatch(recording.trace, pairing).decidedAt()
  const steps = usageByStep(recording).slice(fromStep - 1)

  if (mode === 'reply') return steps.slice(0, 1)
  return decidedAt !== undefined && decidedAt < fromStep ? [] : steps
}

export function guessRerun(experiment: Experiment, pairing: Pairing): Usage {
  const { start } = experiment
  const { rerun } = pairing
  const steps = guessedSteps(experiment, pairing)
  const total = { inputTokens: 0, outputTokens: 0 }

  if (start && rerun && steps.length > 0) {
    const { trace } = recordingOf(start.log)
    const planning = sumOf(trace, rerun.kept, trace.steps[rerun.step - 1]?.seq)
    addUsage(total, planning)
  }
  for (const usage of steps) addUsage(total, usage)
  return total
}
