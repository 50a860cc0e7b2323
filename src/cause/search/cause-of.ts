import type { Experiment } from '../../formats/experiment-file'
import { groupBy } from '../../lib/group-by'
import { memoize } from '../../lib/memoize'
import { type Assessment, assess } from './assess'
import type { Cause, Verdict } from './cause'
import { failuresIn, isGraded, isSimulated, type Rerun } from './rerun'
import { evidenceIn, type Results, recordingOf, recordingSlot, storedReruns } from './stored'

type KeyedRerun = Rerun & { readonly key: string }

interface Findings {
  readonly cause: Cause
  /** Absent unless the recording has been graded, and has failed. */
  readonly assessment?: Assessment
}

/** What the stored results of an investigation show. It runs nothing. */
export function causeOf(experiment: Experiment, results: Results): Cause {
  return findingsOf(experiment, results).cause
}

export function findingsOf(experiment: Experiment, results: Results): Findings {
  const slot = recordingSlot(experiment)
  const result = results.get(slot.cell.key)
  const recording = result && evidenceIn({ ...slot, result })

  if (recording?.outcome !== 'failed') {
    const nothing = { runs: 0, lastStep: undefined, byStep: [], examples: {} }
    return { cause: { ...verdictWithoutSearch(recording), ...nothing } }
  }

  const lastStep = Math.max(1, result?.decidedAt ?? recordingOf(experiment).steps)
  const reruns = storedReruns(experiment, results).flatMap((stored) => {
    const rerun = stored.step <= lastStep && evidenceIn(stored)
    return rerun ? [{ ...rerun, key: stored.cell.key }] : []
  })
  const assessment = assessOnce(experiment, lastStep, reruns)
  const simulatedRuns = reruns.filter(isSimulated).length

  const cause = {
    ...assessment.verdict,
    runs: reruns.length,
    lastStep,
    byStep: [...groupBy(reruns, ({ step }) => step)].map(([step, own]) => ({
      step,
      ...failuresIn(own),
      errors: own.filter((rerun) => !isGraded(rerun)).length,
    })),
    examples: examplesFor(assessment.verdict, reruns),
    ...(simulatedRuns > 0 && { simulatedRuns }),
  }
  return { cause, assessment }
}

const latestOf = memoize((_: Experiment): { evidence?: string; assessment?: Assessment } => ({}))

/** The same reruns are asked about many times, and weighing them takes a while in a long run. */
function assessOnce(experiment: Experiment, lastStep: number, reruns: Rerun[]): Assessment {
  const latest = latestOf(experiment)
  const evidence = JSON.stringify([lastStep, reruns])
  const assessment = (latest.evidence === evidence && latest.assessment) || assess(lastStep, reruns)

  Object.assign(latest, { evidence, assessment })
  return assessment
}

function verdictWithoutSearch(recording: Rerun | undefined): Verdict {
  if (recording?.outcome === 'rescued') return { verdict: 'passes' }
  if (recording?.outcome === 'error')
    return { verdict: 'unsure', doubt: { kind: 'errors', reason: recording.reason } }

  return { verdict: 'unsure', doubt: { kind: 'too-few-runs' } }
}

/** `reruns` are in the order of their steps. Of those from one step, one with real results is best. */
function examplesFor(verdict: Verdict, reruns: readonly KeyedRerun[]): Cause['examples'] {
  const step = stepToShow(verdict)
  const nearestFirst = reruns
    .filter((rerun) => rerun.step <= step)
    .sort((a, b) => b.step - a.step || Number(isSimulated(a)) - Number(isSimulated(b)))

  return {
    failing: nearestFirst.find(({ outcome }) => outcome === 'failed')?.key,
    rescued: nearestFirst.find(({ outcome }) => outcome === 'rescued')?.key,
  }
}

function stepToShow(verdict: Verdict): number {
  if (verdict.verdict === 'step') return verdict.step
  return verdict.verdict === 'unsure' ? (verdict.range?.[1] ?? Infinity) : 1
}
