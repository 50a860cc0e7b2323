import type { StepSpan } from '../../trace/span'
import type { Trace } from '../../trace/trace'

interface Turn {
  /** The seq of its start, and the length of the log at its end. */
  readonly began: number
  readonly end: number
  readonly steps: readonly [StepSpan, ...StepSpan[]]
}

/** The turn that a step belongs to. Throws if there is no such step. */
export function turnAround(trace: Trace, number: number): Turn {
  const step = trace.steps[number - 1]
  if (!step) throw new Error(`The session has no step ${number}.`)

  const turn = trace.lastBefore(step.seq, 'turn')
  const began = turn?.seq ?? 0
  const end = turn?.end ? turn.end.seq + 1 : trace.log.length
  const [first = step, ...others] = trace.steps.filter(({ seq }) => seq > began && seq < end)

  return { began, end, steps: [first, ...others] }
}
