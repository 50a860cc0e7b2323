import { readFileSync } from 'node:fs'
import { textOf } from '../src/log/message'
import { expect, test } from './app'
import {
  assertConfigured,
  CONTEXT_WINDOW,
  dataOf,
  FORMATS,
  finishInBrowser,
  onServer,
  openInBrowser,
  runOnCommandLine,
  saved,
  stepwell,
} from './live-server'

const example = (name) => JSON.parse(readFileSync(`public/examples/${name}.json`, 'utf8'))
const object = (properties) => ({ type: 'object', properties, required: Object.keys(properties) })

const QUESTION = 'How warm is it in Graz?'
const WEATHER = {
  system: 'You answer questions about the weather.',
  tools: [
    {
      kind: 'mock',
      name: 'weather',
      description: 'Gives the temperature in a city.',
      parameters: object({ city: { type: 'string' } }),
      result: '23 degrees',
    },
  ],
}

/** Failures that say nothing against the request: the server's load, or the model's own weakness. */
const EXCUSED = ['rate-limit', 'server', 'overflow', 'empty', 'bad-reply']

const lastReplyIn = (events) => textOf(dataOf(events, 'assistant/message').at(-1).message.content)

/** Whatever the model did, it was reached in this format, no request was malformed, and all that began has ended. */
function expectSensible(api, events) {
  const failures = dataOf(events, 'request/error').map(({ error }) => error)

  expect(failures.filter(({ kind }) => !EXCUSED.includes(kind))).toEqual([])
  expect(dataOf(events, 'request/header')[0].config.api).toBe(api)
  expect(dataOf(events, 'assistant/chunk')).not.toEqual([])
  expect(dataOf(events, 'tool/result')).toHaveLength(dataOf(events, 'tool/call').length)
  expect(dataOf(events, 'plan/leave')).toHaveLength(dataOf(events, 'plan/intro').length)
}

function expectWeatherReport(api, events) {
  const calls = dataOf(events, 'tool/call').map((call) => [call.name, JSON.parse(call.arguments)])

  expectSensible(api, events)
  expect(calls).toEqual([['weather', { city: expect.stringContaining('Graz') }]])
  expect(lastReplyIn(events)).toContain('23')
  expect(dataOf(events, 'assistant/message').at(-1).usage.inputTokens).toBeGreaterThan(0)
}

function expectGoalOver(api, events) {
  expectSensible(api, events)
  expect(dataOf(events, 'round/start')).not.toEqual([])
  expect(dataOf(events, 'request/header')[0].tools.map(({ name }) => name)).toContain('report_goal')
  expect(dataOf(events, 'round/end')).toHaveLength(1)
}

test.beforeAll(assertConfigured)

for (const api of FORMATS) {
  test.describe(api, () => {
    test('the model makes the right call and gives the right answer, in the browser', async ({
      app,
    }) => {
      await openInBrowser(app, onServer(api, WEATHER))
      await app.send(QUESTION)

      expectWeatherReport(api, await finishInBrowser(app))
    })

    test('the model makes the right call and gives the right answer, on the command line', () => {
      const { status, events } = runOnCommandLine(onServer(api, WEATHER), '--prompt', QUESTION)

      expectWeatherReport(api, events)
      expect(status).toBe(0)
    })

    test('a forced call and a reply schema with limits are accepted', () => {
      const schema = object({ degrees: { type: 'integer', minimum: -90 } })
      const agent = onServer(api, WEATHER, { toolChoice: { name: 'weather' }, schema })
      const { events } = runOnCommandLine(agent, '--prompt', QUESTION)

      expectSensible(api, events)
      expect(dataOf(events, 'tool/call')[0]?.name).toBe('weather')
    })

    test('steering joins the running turn, and the model answers after it', async ({ app }) => {
      await openInBrowser(app, onServer(api, WEATHER))
      await app.breakAt('stop', 'after step')
      await app.send(QUESTION)
      await expect(app.status).toHaveText(/^Paused after step/)
      await app.send('Give it in Fahrenheit too.')
      await app.clearBreakpoint('after step')
      await app.button('Continue').click()

      const events = await finishInBrowser(app)
      const steered = events.findIndex(
        ({ type, data }) => type === 'user/message' && data.message.source.via === 'steer',
      )
      expectSensible(api, events)
      expect(steered).toBeGreaterThan(0)
      expect(dataOf(events, 'turn/start')).toHaveLength(1)
      expect(dataOf(events.slice(steered), 'assistant/message')).not.toEqual([])
    })

    test('a goal runs in rounds to its end, in the browser', async ({ app }) => {
      const agent = onServer(api, example('goal'))
      await openInBrowser(app, agent)
      await app.choose('Follow-up', 'Goal')
      await app.send(agent.example.prompt)

      expectGoalOver(api, await finishInBrowser(app))
    })

    test('a goal whose rounds start afresh runs to its end, on the command line', () => {
      const agent = onServer(api, example('goal'))
      expectGoalOver(api, runOnCommandLine(agent, '--ralph', agent.example.prompt).events)
    })

    test('a plan ends sensibly, in the browser', async ({ app }) => {
      const agent = onServer(api, example('trip'))
      await openInBrowser(app, agent)
      await app.send(agent.example.prompt)

      const events = await finishInBrowser(app)
      expectSensible(api, events)
      expect(dataOf(events, 'plan/intro')).not.toEqual([])
    })

    test("a conversation recovers from the server's own overflow error", () => {
      test.skip(!CONTEXT_WINDOW, 'It needs STEPWELL_CONTEXT_WINDOW.')

      // A sentence is about 17 tokens, so each prompt fills a sixth of the window.
      const sentence =
        'The river ran past the old mill, and the miller counted his sacks of flour. '
      const filler = sentence.repeat(CONTEXT_WINDOW / 6 / 17)
      const prompts = Array.from(
        { length: 8 },
        (_, turn) => `${filler}Note ${turn}. Reply with the word OK.`,
      )
      const { events } = runOnCommandLine(
        onServer(api, {}),
        ...prompts.flatMap((prompt) => ['--prompt', prompt]),
      )

      expectSensible(api, events)
      expect(dataOf(events, 'request/error').map(({ error }) => error.kind)).toContain('overflow')
      expect(dataOf(events, 'surface/replace')).not.toEqual([])
      expect(dataOf(events, 'turn/end').map(({ reason }) => reason.kind)).not.toContain('error')
    })
  })
}

test('the example experiment runs to its end, and grades every run that the server answers', () => {
  const experiment = example('experiments/calculator')
  const agent = onServer(FORMATS[0], experiment.agent)
  const file = saved('experiment.json', { ...experiment, agent, repeats: 1, concurrency: 1 })
  const out = test.info().outputPath('results.json')
  stepwell('eval', file, '--out', out)

  const { runs } = JSON.parse(readFileSync(out, 'utf8'))
  expect(runs).toHaveLength(16)
  expect(
    runs.filter(({ status, calls }) => status !== 'error' && calls.includes('weather')),
  ).not.toEqual([])
})
