import { layOutGrid, type Pairing } from '../../experiments/grid'
import { asItStands, summarise } from '../../experiments/results/report'
import { reasonOf } from '../../experiments/results/wording'
import type { ResultStore } from '../../experiments/running/finish-cell'
import { layersOf, variantsOf } from '../../experiments/versions'
import { describeAssertion } from '../../experiments/workbench/assertion-wording'
import { assertionsOf } from '../../formats/case'
import type { Experiment, Suggestion, Suggestions } from '../../formats/experiment-file'
import type { Result } from '../../formats/result'
import { head } from '../../lib/shorten'
import { Log } from '../../log/log'
import { describeReasons } from '../why/describe-reasons'
import { chooseCases, hasFailed } from './choose-cases'
import { excerptOf } from './excerpt'
import type { Evidence, ShownRun } from './proposer'
import { textFor, textsOfColumn } from './texts'

const MAX_REASON_CHARS = 400

/** What is to be fixed: a column of the workbench, or an investigation's run from a step on. */
export type Target = { readonly column: string } | { readonly step: number }

export type StoredRuns = Pick<ResultStore, 'results' | 'logOf'>

/** What a round of suggestions starts from. */
export interface Subject {
  /** Where its edits will be measured. */
  readonly place: Pick<Suggestions, 'step' | 'column'>
  readonly evidence: Evidence
  /** Runs like those that the measuring will take, for an estimate. */
  readonly earlier: readonly Result[]
}

/** Throws if there is nothing to fix. */
export function subjectFor(
  experiment: Experiment,
  target: Target,
  store: StoredRuns,
): Promise<Subject> {
  return 'step' in target
    ? subjectAtStep(experiment, target.step, store)
    : subjectInColumn(experiment, target.column, store)
}

/** The proposer sees the recording, and a failing and a rescued rerun from as near before the step as there are. */
async function subjectAtStep(
  experiment: Experiment,
  step: number,
  store: StoredRuns,
): Promise<Subject> {
  const { start, assert } = experiment
  const pairing = layOutGrid({ ...experiment, fromStep: step }).rows[0]?.[0]
  if (!start || !pairing) throw new Error('There is no recorded run to fix.')

  const reruns = [...store.results.values()]
    .filter(({ key, fromStep = Infinity }) => key.startsWith('search:') && fromStep <= step)
    .map((result) => asItStands(result, pairing))
    .sort((a, b) => Number(b.fromStep) - Number(a.fromStep))
  const nearest = reruns.filter(({ fromStep }) => fromStep === reruns[0]?.fromStep)

  const expected = assert.map(describeAssertion)
  // An agent that fails from the start has no step to look at.
  const focus = step > 1 ? step : undefined
  const recording = { isFailing: true, expected, excerpt: excerptOf(start.log, [], focus) }
  const others = examplesIn(reruns).map((result) =>
    showRun(result, { pairing, expected, focus }, store),
  )

  const texts = textsOfColumn(experiment, pairing.column.variant)

  return {
    place: { step },
    earlier: nearest,
    evidence: {
      texts,
      tried: triedOn(texts, experiment),
      runs: [recording, ...(await Promise.all(others))],
      reasons: describeReasons(experiment, store.results),
    },
  }
}

async function subjectInColumn(
  experiment: Experiment,
  name: string,
  store: StoredRuns,
): Promise<Subject> {
  const written = variantsOf(experiment).find((variant) => variant.name === name)
  const summaries = summarise(layOutGrid(experiment), store.results)
  const scores = summaries.find(({ column }) => column.variant.name === name)?.scores ?? []
  const { shown, measured, isHeldBack } = chooseCases(scores)

  if (!written || !shown.some(hasFailed))
    throw new Error('No run of this column has failed an assertion, so there is nothing to fix.')

  const texts = textsOfColumn(experiment, written)
  if (texts.length === 0) throw new Error('No prompt of this command has been recorded yet.')

  const all = typeof experiment.cases === 'string' ? [] : experiment.cases
  const runs = shown.flatMap(({ pairing, results }) => {
    const assertions = [...experiment.assert, ...assertionsOf(all[pairing.row] ?? {})]
    const expected = assertions.map(describeAssertion)
    const examples = examplesIn(results).slice(0, isHeldBack ? 1 : 2)

    return examples.map((result) => showRun(result, { pairing, expected }, store))
  })

  const { agent, variant } = layersOf(experiment, written)
  const { version, ...unpinned } = variant
  const cases = measured.flatMap(({ row }) => all.slice(row, row + 1))

  return {
    place: { column: { agent, variant: unpinned, cases, measured, isHeldBack } },
    earlier: scores.flatMap(({ results }) => results),
    evidence: {
      texts,
      runs: await Promise.all(runs),
      reasons: [],
      tried: triedOn(texts, experiment),
    },
  }
}

function triedOn(texts: Evidence['texts'], { suggestions }: Experiment): Suggestion[] {
  return (suggestions?.edits ?? []).filter((edit) => textFor(edit, texts) === edit.before)
}

/** The first run that failed, and the first that passed. */
function examplesIn(results: readonly Result[]): Result[] {
  return ['fail', 'pass'].flatMap((wanted) => results.find(({ status }) => status === wanted) ?? [])
}

interface Setting {
  readonly pairing: Pairing
  readonly expected: readonly string[]
  readonly focus?: number | undefined
}

async function showRun(result: Result, setting: Setting, store: StoredRuns): Promise<ShownRun> {
  const { pairing, expected, focus } = setting
  const log = new Log((await store.logOf(result.key)).entries(0, result.to))
  const excerpt = excerptOf(log, pairing.conversation?.history ?? [], focus)
  const isFailing = result.status === 'fail'
  const reason = isFailing && reasonOf(result)

  return {
    isFailing,
    expected,
    excerpt: reason ? `${excerpt}\n(It failed: ${head(reason, MAX_REASON_CHARS)})` : excerpt,
  }
}
