import { asksJudge } from '../../experiments/grading/checks'
import { planGrid } from '../../experiments/grid'
import { recordingOf } from '../../experiments/reruns/recording'
import type { ResultStore } from '../../experiments/running/finish-cell'
import { runExperiment } from '../../experiments/running/runner'
import type { Assertion } from '../../formats/assertion'
import type { Experiment } from '../../formats/experiment-file'
import type { Result } from '../../formats/result'
import type { Environment } from '../../sandbox/environment'

export type FreeGrade = 'fails' | 'passes' | 'needs-judge'

/**
 * Grades an investigation's recording as the search will, but asks no judge and stores nothing. Throws
 * if the assertions cannot be checked.
 */
export async function gradeForFree(
  investigation: Experiment,
  environment: Environment,
): Promise<FreeGrade> {
  const steps = investigation.start ? recordingOf(investigation.start.log).steps : 0
  const gridOf = (assert: Assertion[]) =>
    planGrid({ ...investigation, assert, fromStep: steps + 1 })
  const { assert } = investigation
  const checks = gridOf(assert).rows[0]?.[0]?.checks ?? []
  const free = assert.filter((_, place) => checks[place] && !asksJudge(checks[place]))
  if (free.length === 0) return 'needs-judge'

  const store = unkeptStore()
  const stopping = new AbortController()
  const stopped = await runExperiment(gridOf(free), {
    environment,
    store,
    stopping,
    isApproved: false,
  })

  const [result] = store.results.values()
  if (result?.status === 'fail') return 'fails'
  if (result?.status !== 'pass') throw new Error(result?.reason ?? stopped)

  return free.length < assert.length ? 'needs-judge' : 'passes'
}

function unkeptStore(): ResultStore {
  const results = new Map<string, Result>()

  return {
    results,
    keep: async () => {},
    put: async ({ key }, result) => void results.set(key, result),
    logOf: () => Promise.reject(new Error('No log is kept.')),
  }
}
