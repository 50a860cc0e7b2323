import { describe, expect, test } from 'vitest'
import { investigate, plantedRun } from '../../testing/investigation'
import { calls, MODEL } from '../../testing/rig'
import { Trials } from '../trials'
import { causeOf } from './cause-of'
import { describeCause } from './describe-cause'
import { describeSearch, estimateSearch } from './estimate-search'
import { findCause } from './find-cause'

const planted = (more) => plantedRun({ steps: 6, step: 3, before: 0.2, after: 1, ...more })
const rerunsIn = ({ store }) => store.results.size - 1
const repliesIn = ({ messages }) => messages.filter(({ role }) => role === 'assistant').length

/** As after a reload: nothing is left but the store. */
function reopened(experiment, { store, shared: { environment, provider } }) {
  return new Trials(experiment, { store, environment, provider, stopping: new AbortController() })
}

/** A recording of one call and a wrong answer. */
function shortRun(rerunModel, { tool = { result: 'ok' }, model = MODEL } = {}) {
  return investigate({
    file: { model, tools: [{ kind: 'mock', name: 'work', ...tool }] },
    model: (request) => (repliesIn(request) === 0 ? calls(['work', { on: 'a' }]) : 'Wrong'),
    rerunModel,
    assert: [{ type: 'contains', value: 'Right' }],
  })
}

describe('findCause', () => {
  test('names the planted step, with a failing and a rescued rerun from there', async () => {
    const { experiment, trials } = await planted()
    const { results } = trials.store
    const cause = await findCause(experiment, trials)
    const { before, after, runs, examples } = cause

    expect(cause).toMatchObject({ verdict: 'step', step: 3, lastStep: 6, runs: rerunsIn(trials) })
    expect(before.runs + after.runs).toBe(runs)
    expect(results.get(examples.failing)).toMatchObject({ fromStep: 3, status: 'fail' })
    expect(results.get(examples.rescued)).toMatchObject({ fromStep: 3, status: 'pass' })
    expect(causeOf({ ...experiment }, results)).toEqual(cause)
    expect(describeCause(cause)).toEqual({
      headline: 'Step 3 is the decisive step.',
      details: [
        `When the model took it again, ${before.fails} of ${before.runs} reruns failed.`,
        `When it was kept, ${after.runs} of ${after.runs} reruns failed.`,
      ],
    })
  })

  test('says that an agent fails from the start', async () => {
    const { experiment, trials } = await planted({ before: 1 })
    const cause = await findCause(experiment, trials)

    expect(describeCause(cause).headline).toBe('The agent fails this way from the start.')
  })

  test('makes no rerun of a run that meets the assertions', async () => {
    const { experiment, trials } = await planted()
    const met = { ...experiment, assert: [{ type: 'contains', value: 'Wrong' }] }

    expect(await findCause(met, trials)).toMatchObject({ verdict: 'passes', runs: 0 })
    expect(rerunsIn(trials)).toBe(0)
  })

  test('asks for an assertion if there is none', async () => {
    const { experiment, trials } = await planted()
    await expect(findCause({ ...experiment, assert: [] }, trials)).rejects.toThrow(/an assertion/)
  })

  test.each([4, 1])('resumes after maxRuns and repeats no rerun, %i at a time', async (atOnce) => {
    const [whole, inParts] = [await planted(), await planted()]
    const experiment = { ...whole.experiment, concurrency: atOnce }
    const resume = ({ trials }, options) =>
      findCause({ ...experiment }, reopened(experiment, trials), options)

    expect(await resume(inParts, { maxRuns: 8 })).toMatchObject({ verdict: 'unsure', runs: 8 })
    expect(await resume(inParts, { maxRuns: 8 })).toMatchObject({ runs: 8 })

    const cause = await resume(whole)
    expect(cause.step).toBe(3)
    expect(await resume(inParts)).toEqual(cause)
    expect(await resume(inParts)).toEqual(cause)
  })

  test('has one rerun under way at a time if the concurrency is 1', async () => {
    const storedAtRequest = []
    const run = await shortRun((request) => {
      if (repliesIn(request) === 0) return calls(['work', { on: 'a' }])
      storedAtRequest.push(rerunsIn(run.trials))
      return 'Wrong'
    })
    const experiment = { ...run.experiment, concurrency: 1 }
    await findCause(experiment, reopened(experiment, run.trials), { maxRuns: 5 })

    expect(storedAtRequest).toEqual([0, 1, 2, 3, 4])
  })

  test('gives what it has after a cancel, and can go on from there', async () => {
    let answers = 0
    const rateAt = (step) => {
      if (++answers === 6) trials.shared.stopping.abort(new Error('Cancelled.'))
      return step <= 3 ? 0.2 : 1
    }
    const { experiment, trials } = await planted({ rateAt })
    const cause = await findCause(experiment, trials)

    expect(cause).toMatchObject({ verdict: 'unsure', stopped: 'Cancelled.' })
    expect(cause.runs).toBeLessThan(8)
    expect(cause.byStep.every(({ errors }) => errors === 0)).toBe(true)
    expect(await findCause(experiment, reopened(experiment, trials))).toMatchObject({ step: 3 })
  })

  test('stops at the cap, and stays there after a reload', async () => {
    const run = await planted()
    const experiment = { ...run.experiment, cap: { tokens: 300 } }
    const cause = await findCause(experiment, reopened(experiment, run.trials))

    expect(cause.stopped).toMatch(/cap of 300 tokens/)
    expect(cause.runs).toBeLessThan(12)
    expect((await findCause(experiment, reopened(experiment, run.trials))).runs).toBe(cause.runs)
  })

  test('grades its reruns again when the assertions change, and keeps to maxRuns in that', async () => {
    const { experiment, trials } = await planted()
    const { runs } = await findCause(experiment, trials)
    const changed = { ...experiment, assert: [{ type: 'not-contains', value: 'Wrong' }] }

    expect(causeOf(changed, trials.store.results)).toMatchObject({ verdict: 'unsure', runs: 0 })
    expect(await findCause(changed, trials, { maxRuns: 5 })).toMatchObject({ runs: 5 })
    expect(await findCause(changed, trials)).toMatchObject({ step: 3, runs })
    expect(rerunsIn(trials)).toBe(runs)
  })

  test('gives up on errors, and runs those reruns again once they are mended', async () => {
    let requests = 0
    let isDown = true
    const { experiment, trials } = await shortRun(() => {
      requests++
      if (isDown) throw new Error('Wrong key')
      return 'Wrong'
    })
    const cause = await findCause(experiment, trials)

    expect(cause).toMatchObject({ verdict: 'unsure', runs: 12, doubt: { kind: 'errors' } })
    expect(describeCause(cause).details.join(' ')).toMatch(/Wrong key.*12 of 12 reruns could not/)

    requests = 0
    await findCause(experiment, trials, { maxRuns: 0 })
    expect(await findCause(experiment, trials)).toMatchObject({ runs: 12 })
    expect(requests).toBe(4)

    isDown = false
    const mended = await findCause(experiment, trials)
    expect(mended).toMatchObject({ verdict: 'always', all: { runs: mended.runs } })
  })

  test('is unsure while reruns stand at a call that nothing answers, and goes on if asked', async () => {
    const { experiment, trials } = await shortRun(
      (request) => (repliesIn(request) === 0 ? calls(['work', { on: 'b' }]) : 'Wrong'),
      { tool: { result: 'ok', ask: true } },
    )
    const cause = await findCause(experiment, trials)

    expect(cause.doubt).toEqual({ kind: 'missing-results', tools: ['work'] })
    expect(cause.runs).toBeLessThanOrEqual(20)
    expect((await findCause(experiment, trials)).runs).toBe(cause.runs + 12)
  })
})

describe('estimateSearch', () => {
  test('prices a search by the recording, before any rerun', async () => {
    const model = { ...MODEL, price: { input: 1000, output: 1000 } }
    const { experiment, trials } = await shortRun(() => 'Wrong', { model })
    const outlay = await estimateSearch(experiment, trials.store.results)

    expect(describeSearch(outlay)).toMatch(
      /^About 35 reruns \(\$[\d.]+\), and at most 200 \(\$[\d.]+\)\.$/,
    )
    expect(outlay.each.cost).toBeCloseTo(outlay.each.tokens / 1000)
  })

  test('is within a factor of two of what a search then takes', async () => {
    const { experiment, trials } = await planted({ before: 0.5 })
    const { likely, each } = await estimateSearch(experiment, trials.store.results)
    await findCause(experiment, trials)
    const tokens = [...trials.store.results.values()].reduce((sum, one) => sum + one.tokens, 0)

    expect(tokens / (likely * each.tokens)).toBeGreaterThan(0.5)
    expect(tokens / (likely * each.tokens)).toBeLessThan(2)
  })

  test('counts only the reruns that are left', async () => {
    const { experiment, trials } = await planted()
    const estimate = (options) => estimateSearch(experiment, trials.store.results, options)

    await findCause(experiment, trials, { maxRuns: 8 })
    expect(describeSearch(await estimate({ maxRuns: 10 }))).toMatch(
      /^At most 2 reruns \(\d+ tokens\)\.$/,
    )

    await findCause(experiment, trials)
    expect((await estimate()).most).toBe(0)
  })
})
