import { describe, expect, test } from 'vitest'
import { record, runOptions } from '../../testing/investigation'
import {
  everyThird,
  lookingUp,
  markedTags,
  NO_WRONG_PAYMENT,
  paying,
  searched,
  simulateWhy,
  taggedAgent,
  wrongPayment,
} from '../../testing/planted-parts'
import { calls, error } from '../../testing/rig'
import { Trials } from '../trials'
import { describeTest } from './bad-reply'
import { describeEnding } from './describe-reasons'
import { findReasons } from './find-reasons'
import { reasonsOf } from './reasons'
import { studyOf } from './study'

const LONG = { timeout: 120_000 }

/** Pays wrongly whenever the request has the tag. */
const misledBy = (tag, seen = () => {}) =>
  lookingUp(4, (body) => {
    seen(body)
    return paying(body.includes(tag))
  })

describe('through the real loop', LONG, () => {
  test.each([
    { planted: 0, needs: 'every' },
    { planted: 1, needs: 'every' },
    { planted: 2, needs: 'every' },
    { planted: 2, needs: 'some' },
  ])('of $planted planted parts, $needs needed, it marks those and no other', async (world) => {
    const figures = await simulateWhy({ ...world, rates: [0.7, 0.03], searches: 3 })

    expect(figures).toMatchObject({ right: 3, wrong: 0 })
  })

  test('it finds two parts in a prompt of 3,000 words, 15 tools and 40 results', async () => {
    const size = { paragraphs: 50, words: 60, tools: 15, lookups: 40 }
    const figures = await simulateWhy({ size, planted: 2, rates: [0.7, 0.03], searches: 1 })

    expect(figures).toMatchObject({ right: 1, wrong: 0 })
    expect(figures.requests).toBeLessThan(250)
  })
})

describe('telling the bad reply', LONG, () => {
  const testOf = ({ experiment, cause }, { store }) =>
    describeTest(studyOf(experiment, store.results, cause).test)

  /** Decides in the step after its lookups, and gives the answer that is graded in the next. */
  const decidingEarly = (isWrong, reply) => (request, body) => {
    if (request.system.startsWith('You grade')) {
      const { rubric, output } = JSON.parse(request.messages[0].content[0].text)
      return JSON.stringify({ pass: rubric.includes('slip') === output.includes('slip') })
    }
    const replies = request.messages.filter(({ role }) => role === 'assistant')
    if (replies.length < 5) return lookingUp(4, (text) => reply(isWrong(text)))(request, body)

    return JSON.stringify(replies[4]).includes('slip') ? 'Wrong' : 'Right'
  }

  test.each([
    {
      by: 'an argument',
      reply: (isWrong) => calls(['pay', { note: isWrong ? 'A slip here' : 'All fine here' }]),
      wording: 'calls pay with',
    },
    {
      by: 'a judge, where only its text differs',
      reply: (isWrong) => ({ text: isWrong ? 'A slip.' : 'Fine.', ...calls(['pay', {}]) }),
      wording: 'a model judges',
    },
  ])('a step before the failure is told by $by', async ({ reply, wording }) => {
    const isWrong = everyThird()
    const log = await record(
      taggedAgent(),
      decidingEarly(() => true, reply),
    )
    const found = await searched(
      log,
      [{ type: 'contains', value: 'Right' }],
      decidingEarly(isWrong, reply),
    )
    const trials = found.trialsFor(decidingEarly((body) => body.includes('<fact 2>'), reply))
    const reasons = await findReasons(found.experiment, trials)

    expect(found.cause).toMatchObject({ verdict: 'step', step: 5 })
    expect(testOf(found, trials)).toContain(wording)
    expect(markedTags(reasons)).toEqual(['<fact 2>'])
    expect(reasons.found[0].effect).toBe('rescues')
  })

  test('a part that the right answer needs does not hide the one that misleads', async () => {
    const isWrong = everyThird()
    const log = await record(
      taggedAgent(),
      lookingUp(4, () => 'Wrong'),
    )
    const { experiment, trialsFor } = await searched(
      log,
      [{ type: 'contains', value: 'Right' }],
      lookingUp(4, () => (isWrong() ? 'Wrong' : 'Right')),
    )
    const model = lookingUp(4, (body) =>
      body.includes('<rule 1>') && !body.includes('<rule 4>') ? 'Right' : 'Wrong',
    )

    expect(markedTags(await findReasons(experiment, trialsFor(model)))).toEqual(['<rule 4>'])
  })

  test('a part without which the model loses its way is told from one that misleads it', async () => {
    const { experiment, trialsFor } = await wrongPayment()
    const model = lookingUp(4, (body) =>
      body.includes('<rule 2>') ? paying(body.includes('<fact 3>')) : 'What should I do?',
    )
    const { found } = await findReasons(experiment, trialsFor(model))

    expect(found.map(({ effect, members }) => [members[0].part.label, effect])).toEqual([
      ['The result of look at step 3', 'rescues'],
      ['Paragraph 2 of the prompt', 'derails'],
    ])
  })
})

test('where the agent fails from the start, it finds the paragraph', LONG, async () => {
  const model = misledBy('<rule 5>')
  const log = await record(taggedAgent(), model)
  const { experiment, cause, trialsFor } = await searched(log, [NO_WRONG_PAYMENT], model)

  expect(cause.verdict).toBe('always')
  expect(markedTags(await findReasons(experiment, trialsFor(model)))).toEqual(['<rule 5>'])
})

describe('stopping', LONG, () => {
  test('after a cancel it goes on from the stored trials, and pays for none of them again', async () => {
    const { experiment, trialsFor } = await wrongPayment()
    const whole = await findReasons(experiment, trialsFor(misledBy('<fact 3>')))
    const stopping = new AbortController()
    let requests = 0

    const first = trialsFor(
      misledBy('<fact 3>', () => ++requests === 30 && stopping.abort(new Error('Cancelled.'))),
      { stopping },
    )
    await expect(findReasons(experiment, first)).rejects.toThrow('Cancelled.')

    const kept = reasonsOf(experiment, first.store.results)
    expect(kept.ending).toBeUndefined()
    expect(kept.trials).toBeGreaterThan(20)

    requests = 0
    const model = misledBy('<fact 3>', () => requests++)
    const second = new Trials(experiment, runOptions(model, { store: first.store }))

    expect(await findReasons(experiment, second)).toEqual(whole)
    expect(requests).toBe(whole.trials - kept.trials)
    expect(reasonsOf(experiment, first.store.results)).toEqual(whole)
  })

  test('it keeps to the cap, towards which the search counts', async () => {
    const { experiment, trialsFor } = await wrongPayment()
    const { store } = trialsFor()
    const spent = () => [...store.results.values()].reduce((sum, { tokens }) => sum + tokens, 0)
    const tokens = spent() + 10 * 15
    const capped = { ...experiment, cap: { tokens } }
    const trials = new Trials(capped, runOptions(misledBy('<fact 3>'), { store }))

    await expect(findReasons(capped, trials)).rejects.toThrow('Stopped at the cap')
    // The requests that are under way at the cap still finish.
    expect(spent()).toBeLessThan(tokens + 4 * 15)
  })

  test('a provider that refuses every request stops it, and errors mark nothing', async () => {
    const { experiment, trialsFor } = await wrongPayment()
    const trials = trialsFor(() => error('auth'))

    await expect(findReasons(experiment, trials)).rejects.toThrow(/8 errors in a row.*auth error/)
    expect(reasonsOf(experiment, trials.store.results)).toMatchObject({ errors: 8, found: [] })

    const mended = new Trials(experiment, runOptions(misledBy('<rule 2>'), { store: trials.store }))
    expect(markedTags(await findReasons(experiment, mended))).toEqual(['<rule 2>'])
  })

  test('it says so if the bad reply does not come again', async () => {
    const { experiment, trialsFor } = await wrongPayment()
    const reasons = await findReasons(experiment, trialsFor(misledBy('<nothing>')))

    expect(describeEnding(reasons)).toContain('only 0 of 48 tries were bad')
  })
})
