import { readdirSync, readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { addInput, cancel } from '../../agent/inbox'
import { editEvent } from '../../debugger/edits'
import { agentIn, readAgentFile } from '../../formats/agent-file'
import { readLogFile } from '../../formats/log-file'
import { textContent, textOf } from '../../log/message'
import { beginRounds } from '../../plugins/rounds/state'
import { replay } from '../../rerun/replay'
import { newLog, openAgent, replayOptions } from '../../runtime/open-agent'
import { testEnvironment } from '../../testing/environment'
import { createProviders } from '..'

const load = (name) => readAgentFile(readFileSync(`public/examples/${name}.json`, 'utf8'))

async function run(file, prompt = file.example.prompt, gate = undefined) {
  const sleep = async () => {}
  const host = { provider: createProviders(testEnvironment(), sleep), now: () => 0, sleep }
  const agent = openAgent(newLog(file, 0), { environment: testEnvironment(), host, gate })

  agent.input(file.example.as ? beginRounds(file.example.as, prompt) : addInput('followup', prompt))
  await agent.settled()

  const { events } = agent.log
  const answer = textOf(
    events.findLast(({ type }) => type === 'assistant/message').data.message.content,
  )
  return { answer, events, files: agent.state.files, log: agent.log }
}

const EXAMPLES = {
  refund: ['I have refunded', 'tool/result', 6],
  trip: ['**Prague** is cheaper by €61', 'plan/leave', 4],
  weather: ['69.8 °F', 'tool/result', 2],
  replan: ['€1380', 'plan/revise', 1],
  stuck: ['could not find order 4711', 'plan/stall', 1],
  overflow: ['€10008', 'request/reply', 1],
  'rate-limit': ['4 °C', 'request/retry', 2],
  goal: ['Every item', 'round/start', 3],
}

test.each(readdirSync('public/examples').flatMap((file) => /(.*)\.json$/.exec(file)?.[1] ?? []))(
  'the example %s shows what it promises, and replays',
  async (name) => {
    const [words, type, times] = EXAMPLES[name]
    const { answer, events, log } = await run(load(name))

    expect(answer).toContain(words)
    expect(events.filter((event) => event.type === type)).toHaveLength(times)
    expect((await replay(log, replayOptions(testEnvironment()))).difference).toBeUndefined()
  },
)

test.each(Object.keys(EXAMPLES))(
  '%s replays after an edit, steering and a cancel',
  async (name) => {
    const file = load(name)
    const content = textContent('Edited: 7')

    // One lands after the first tool result, and the other after the next request.
    const meddling = [
      (state) => [
        editEvent(state, { kind: 'message', id: state.surface.nextId - 1, content }),
        addInput('steer', 'Hurry'),
      ],
      () => [cancel('Stop'), addInput('followup', file.example.prompt)],
    ]
    const gate = (agent) => {
      const isDue = agent.state.lastAction?.name === (meddling.length === 2 ? 'run' : 'send')
      if (isDue && meddling.length > 0) agent.input(...meddling.shift()(agent.state))
      return true
    }
    const { log, answer } = await run(file, undefined, gate)

    expect([meddling, answer !== '']).toEqual([[], true])
    expect((await replay(log, replayOptions(testEnvironment()))).difference).toBeUndefined()
  },
)

test('the refund goes wrong in half of its runs, and never once the unit is named', async () => {
  const file = load('refund')
  const slipsOf = async (agent) => {
    const runs = await Promise.all(Array.from({ length: 20 }, () => run(agent)))
    return runs.filter(({ answer }) => answer.includes('12,900 euros')).length
  }

  expect(Math.abs((await slipsOf(file)) - 10)).toBeLessThanOrEqual(1)
  expect(await slipsOf({ ...file, system: `${file.system} Amounts are in cents.` })).toBe(0)
})

test('the recorded refund is a failed run of the example as it is, and replays', async () => {
  const { log } = readLogFile(readFileSync('public/examples/refund.jsonl', 'utf8'))
  const calls = log.events.filter(({ type }) => type === 'tool/call')

  expect(agentIn(log.events[0].data.changes)).toEqual(load('refund'))
  expect(JSON.parse(calls.at(-1).data.arguments)).toEqual({ order: 'A-7', euros: 12900 })
  expect((await replay(log, replayOptions(testEnvironment()))).difference).toBeUndefined()
})

test('the answer follows the tool results, under either strategy', async () => {
  const trip = load('trip')
  const files = { ...trip.files, 'prague.csv': 'hotel night,200\nreturn flight,175' }

  for (const strategy of ['plan', 'react']) {
    const changed = await run({ ...trip, files, strategy })
    expect(changed.answer).toContain('**Lisbon** is cheaper by €281, and over the budget')
    expect(changed.files.get('trip.md')).toContain('Lisbon')
  }
})

test('a result that makes no sense is reported, not papered over', async () => {
  const weather = load('weather')
  const { answer } = await run({ ...weather, tools: [{ ...weather.tools[0], result: 'Foggy' }] })
  expect(answer).toBe('I expected a number in this result: Foggy')
})

test('asked anything else, it says that it is scripted and points to a connection', async () => {
  expect((await run(load('trip'), 'Write a poem')).answer).toMatch(/scripted.*Add connection/)
})
