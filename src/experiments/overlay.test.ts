import fc from 'fast-check'
import { expect, test } from 'vitest'
import { parseAgent } from '../formats/agent-file'
import { layOver, settingsOf } from './overlay'
import { agentOn } from './workbench/connect'

test("a variant's model keeps the base's address and parameters, but not another model's price", () => {
  const model = { api: 'anthropic', baseUrl: 'http://a', id: 'a', params: { x: 1 }, price: {} }

  expect(layOver({ model }, { model: { id: 'b', params: { y: 2 } } }).model).toEqual({
    api: 'anthropic',
    baseUrl: 'http://a',
    id: 'b',
    params: { x: 1, y: 2 },
  })
  expect(layOver({ model }, { model: { baseUrl: 'http://b' } }).model).toEqual({
    baseUrl: 'http://b',
    id: 'a',
    params: { x: 1 },
  })
})

test('a parameter that the base and a variant both remove stays removed', () => {
  const params = { stream_options: null }

  expect(layOver({ model: { params } }, { model: { params } }).model).toEqual({ params })
})

test('the settings of an agent give that agent, with nothing of the base showing through', () => {
  const some = (fields) => fc.record(fields, { requiredKeys: [], noNullPrototype: true })
  const address = fc.constantFrom(
    {},
    { baseUrl: 'http://a/v1', id: 'a' },
    { baseUrl: 'http://a/v1', id: 'b', headers: { 'X-Team': 't' } },
    { baseUrl: 'http://b/v1', id: 'a', api: 'anthropic', quirks: { images: false } },
  )
  const options = some({
    params: some({ temperature: fc.nat(1), stop: some({ a: fc.nat(1), b: fc.nat(1) }) }),
    toolChoice: fc.constantFrom('none', { name: 't' }),
    schema: fc.constantFrom({ type: 'object' }, { const: null }),
    price: fc.constant({ input: 1, output: 2 }),
  })
  const model = fc.tuple(address, options).map((parts) => Object.assign({}, ...parts))
  const file = some({
    model,
    sideModel: model,
    variables: some({ a: fc.constant('1'), b: fc.constant('2') }),
    limits: some({ maxCost: fc.constant(1), maxSteps: fc.constant(3) }),
  })
  const plain = (agent) =>
    JSON.parse(JSON.stringify({ ...agent, sideModel: agent.sideModel ?? null }))

  const property = fc.property(file, file, (base, other) => {
    const settings = settingsOf(parseAgent(other), parseAgent(base))
    expect(plain(parseAgent(layOver(base, settings)))).toEqual(plain(parseAgent(other)))
  })
  fc.assert(property, { seed: 4747, numRuns: 500 })
})

test('an experiment that names no model keeps its parameters on a connection', () => {
  const agent = { system: 'Hi', model: { params: { temperature: 0 }, contextWindow: 900 } }
  const connection = { api: 'openai-chat', baseUrl: 'http://a/v1', id: 'a' }

  expect(agentOn(connection, { agent })).toEqual({
    system: 'Hi',
    model: { ...connection, ...agent.model },
  })
})
