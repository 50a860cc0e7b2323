import { count } from '../../lib/numbers'
import type { Cause, Doubt, Failures } from './cause'

export interface CauseWords {
  /** One short sentence. */
  readonly headline: string
  /** The sentences that back it up. They name no button and no flag. */
  readonly details: readonly string[]
}

/** A search's findings in words, for the screen and the terminal alike. */
export function describeCause(cause: Cause): CauseWords {
  const [headline, ...details] = sentencesFor(cause)
  const errors = cause.byStep.reduce((sum, step) => sum + step.errors, 0)
  const notes = [
    errors > 0 && `${errors} of ${count(cause.runs, 'rerun')} could not be graded.`,
    cause.simulatedRuns && `${count(cause.simulatedRuns, 'rerun')} had simulated results.`,
    cause.stopped,
  ]
  return { headline, details: [...details, ...notes.flatMap((note) => note || [])] }
}

function sentencesFor(cause: Cause): [headline: string, ...details: string[]] {
  switch (cause.verdict) {
    case 'step':
      return [
        `Step ${cause.step} is the decisive step.`,
        `When the model took it again, ${describeFailures(cause.before)}.`,
        cause.after.runs > 0
          ? `When it was kept, ${describeFailures(cause.after)}.`
          : 'The run fails at this step, and no earlier one stands out.',
      ]
    case 'always':
      return [
        'The agent fails this way from the start.',
        `No step makes the difference: ${describeFailures(cause.all)}.`,
        'Look at its prompt, tools and model.',
      ]
    case 'passes':
      return ['This run meets the assertions.', 'There is no failure to find the cause of.']
    case 'unsure':
      return [headlineFor(cause.doubt), ...describeRange(cause.range), describeDoubt(cause.doubt)]
  }
}

function describeFailures({ fails, runs }: Failures): string {
  return `${fails} of ${count(runs, 'rerun')} failed`
}

function headlineFor({ kind }: Doubt): string {
  return kind === 'no-single-step' ? 'No single step stands out.' : 'The cause is not clear yet.'
}

function describeRange(range: readonly [number, number] | undefined): string[] {
  if (!range) return []

  const [first, last] = range
  return [`It may lie in ${first === last ? `step ${first}` : `steps ${first} to ${last}`}.`]
}

function describeDoubt(doubt: Doubt): string {
  switch (doubt.kind) {
    case 'too-few-runs':
      return 'More reruns may settle it.'
    case 'no-single-step':
      return 'The failure rate rises over several steps.'
    case 'missing-results':
      return `Reruns made calls of ${doubt.tools.join(', ')} that the recording has no result for, and the answer depends on how they would end.`
    case 'simulated':
      return 'Reruns on one side of the jump had more simulated results, which may be all that makes the difference.'
    case 'errors':
      return `Errors stand in the way: ${doubt.reason}`
  }
}
