import { expect, test } from 'vitest'
import { callsOf, textOf } from '../../log/message'
import { attached } from '../../testing/attached'
import { differingPaths, WIRE_APIS } from '../../testing/bodies'
import { RESULT, SAMPLES } from '../../testing/foreign-logs'
import { jsonl, read } from '../../testing/importing'
import { record, runOptions } from '../../testing/investigation'
import { calls, MODEL } from '../../testing/rig'
import { STRICT_PROVIDERS } from '../../testing/strict'
import { IMAGE, provider, session } from '../../testing/strict/session'
import { investigationOf } from '../investigation'
import { Trials } from '../trials'
import { cellsOf } from './cells'
import { studyOf } from './study'

/** The study of a step, and a way to send one trial of it. With no `model`, the real provider's code sends it. */
function studying(log, step, model, changes = {}) {
  const assert = [{ type: 'contains', value: 'Right' }]
  const experiment = { ...investigationOf({ info: { id: 's' }, log }, {}, assert), ...changes }
  const trials = new Trials(experiment, runOptions(model, model ? {} : { provider: undefined }))
  const study = studyOf(experiment, trials.store.results, { verdict: 'step', step })
  const labels = study.parts.map(({ label }) => label)

  async function without(...places) {
    const leftOut = places.map((place) =>
      typeof place === 'string' ? labels.indexOf(place) : place,
    )
    const { grid, cells } = cellsOf(study, [{ stage: 'pick', leftOut, repeat: 0 }])

    await trials.run(grid, cells)
    return {
      ...trials.store.results.get(cells[0].key),
      log: await trials.store.logOf(cells[0].key),
    }
  }
  return { labels, without, withoutAll: () => without(...labels.keys()) }
}

/** A model that keeps its requests. */
function listening(reply = 'Right') {
  const requests = []
  return { requests, model: (request) => requests.push(request) && reply }
}

test.each(STRICT_PROVIDERS)(
  '%s gets the recorded request again, and takes it with any part left out',
  { timeout: 60_000 },
  async (name) => {
    const server = await provider(name)
    const user = session(server.model, { system: 'Help.\n\nBe brief.' })

    await user.go([{ type: 'image', ...IMAGE }])
    await user.say('And then?')
    await user.go()

    const recorded = server.sent()
    const { labels, without, withoutAll } = studying(user.agent.log, server.requests.length)

    await without()
    expect(server.sent()).toEqual(recorded)

    for (const place of labels.keys()) {
      await without(place)
      expect(server.sent(), labels[place]).not.toEqual(recorded)
    }
    await withoutAll()
    expect(labels.length).toBeGreaterThan(8)
    expect(server.refusals).toEqual([])
  },
)

const SHOP = {
  system: 'You serve {{shop}}.\n\nBe kind.\n\nBe brief.',
  variables: { shop: 'Peak' },
  tools: [
    { kind: 'mock', name: 'look', description: 'Looks.', result: 'Broken', isError: true },
    {
      ...{ kind: 'mock', name: 'pay', description: 'Pays.', result: 'Paid' },
      parameters: { type: 'object', properties: { description: { description: 'What for.' } } },
    },
  ],
}
const looksOnce = ({ messages }) =>
  messages.length === 1 ? { text: 'Let me see.', ...calls(['look']) } : 'Wrong'

test('a trial is one request that lacks just its parts, and no tool runs', async () => {
  const { requests, model } = listening(calls(['pay']))
  const { labels, without } = studying(await record(SHOP, looksOnce), 2, model)

  expect(labels).toEqual([
    ...[1, 2, 3].map((number) => `Paragraph ${number} of the prompt`),
    ...['The description of look', 'The description of pay', 'The tool pay'],
    ...["The model's text at step 1", 'The result of look at step 1'],
  ])

  const { log, from } = await without(1, 4, 6, 7)
  const [{ system, tools, messages }] = requests
  const [task, reply, result] = messages

  expect(requests).toHaveLength(1)
  expect(log.eventsIn(from, Infinity).filter(({ type }) => type.startsWith('tool/'))).toEqual([])
  expect(system).toBe('You serve Peak.\n\nBe brief.')
  expect(tools.map(({ description }) => description)).toEqual(['Looks.', ''])
  expect(tools[1].parameters.properties).toEqual({ description: {} })
  expect([task, reply, result].map(({ content }) => textOf(content))).toEqual([
    'Go',
    '',
    '[left out]',
  ])
  expect(result).toMatchObject({ callId: callsOf(reply.content)[0].id, isError: false })

  await without('The tool pay')
  expect(requests[1].tools.map(({ name }) => name)).toEqual(['look'])
})

test.each(WIRE_APIS)(
  'a step of an attached %s client is sent as it sent it, and its command is not started',
  async (api) => {
    const client = await attached(api)
    await client.converse('Refund order 7.')

    const [{ log }] = await client.ended()
    const { without, withoutAll } = studying(log, 2, undefined, { command: ['node', 'agent.js'] })

    await without()
    await withoutAll()
    const [, recorded, , whole, bare] = client.sent

    expect(differingPaths(whole, recorded).filter((path) => path !== 'stream_options')).toEqual([])
    expect(JSON.stringify(recorded)).toContain('12900')
    expect(JSON.stringify(bare)).not.toMatch(/12900|in euros|Does lookup/)
  },
)

test.each(Object.keys(SAMPLES))('the result in an import of %s can be left out', async (name) => {
  const { log } = read(jsonl(SAMPLES[name].records)).sessions[0]
  const { requests, model } = listening()
  const agent = { model: MODEL, system: 'Supplied.\n\nLater.' }
  const { without, withoutAll } = studying(log, 2, model, { agent })

  await without()
  await without(0)
  await withoutAll()

  const results = requests.map(({ messages }) => textOf(messages.at(-1).content))
  expect(results).toEqual([RESULT, RESULT, '[left out]'])
  expect(requests.map(({ system }) => system)).toEqual([agent.system, 'Later.', ''])
})
