import { expect, test } from 'vitest'
import { addInput } from '../../agent/inbox'
import { bodyText } from '../../agent/provider'
import { configure } from '../../formats/agent-file'
import { isStrict } from '../../providers/schemas/strict'
import { wireFormats } from '../../providers/wire-formats'
import { dag, error, MODEL, node, rig, SIMPLE } from '../../testing/rig'

const TWO = dag(node('a'), node('b', 'a'))

async function run({ file, request = 'Hi', ...scripts } = {}) {
  const r = rig({ file: { strategy: 'plan', ...file }, decompose: () => TWO, ...scripts })
  await r.send(request)
  return r
}

const withSchema = ({ requests }) =>
  requests.filter(({ purpose }) => purpose !== 'main').map(({ schema }) => schema !== undefined)

test.each([
  ['openai-chat', (body) => body.response_format.json_schema.schema],
  ['openai-responses', (body) => body.text.format.schema],
  ['anthropic', (body) => body.output_config.format.schema],
])('P1 and P4: %s is sent strict schemas of the plan and the summary', async (api, schemaIn) => {
  const r = await run({ file: { model: { ...MODEL, schema: { type: 'string' } } } })
  const [plan, main, summary] = r.requests.map((request) =>
    schemaIn(JSON.parse(bodyText(wireFormats[api], request))),
  )

  expect(plan.properties.dag.items.required).toEqual(['id', 'description', 'depends_on'])
  expect([summary.required, main]).toEqual([['verb', 'object'], { type: 'string' }])
  expect([plan, summary].map((schema) => isStrict(schema, r.agent.state.config.model))).toEqual([
    true,
    true,
  ])
})

test('P1: a model that refuses a schema is asked without one from then on, but another is not', async () => {
  const refusing = (text) => (request) =>
    request.schema && request.config.id === MODEL.id ? error('bad-request') : text
  const r = await run({ decompose: refusing(TWO), summary: refusing('{}') })
  await r.send()
  await r.input(configure({ sideModel: { ...MODEL, id: 'other', params: {} } }))
  await r.send()

  expect(r.data('plan/decompose').map(({ decision }) => decision)).toEqual(['dag', 'dag', 'dag'])
  expect(withSchema(r)).toEqual([true, ...Array(6).fill(false), true, true, true])
})

test('P1: a request that is refused with no schema too falls back, and the next has one again', async () => {
  const r = await run({ decompose: [error('bad-request'), error('bad-request'), SIMPLE] })
  await r.send()

  expect(r.data('plan/decompose').map(({ decision }) => decision)).toEqual(['fallback', 'simple'])
  expect(withSchema(r)).toEqual([true, false, true])
})

test('the default prompts hold no example values for a model to copy', async () => {
  const r = await run()
  expect([r.requests[0].system, r.seen(2).at(-1)].join()).not.toMatch(/": *("|true|false)/)
})

test("P5: the final step restates this turn's request and its steering, and no other input", async () => {
  const during = (agent) => agent.input(addInput('steer', 'In French'), addInput('inject', 'FYI'))
  const r = await run({
    file: { plan: { answerPrompt: '{{request}}' } },
    main: ['A', 'B', 'Answer', { text: 'A', during }],
  })
  await r.send('Which is warmer?')

  expect(r.seen().at(-1)).toBe('Which is warmer?\n\nIn French')
})

test('P5: the default prompt restates a long request by its head and tail', async () => {
  const r = await run({ request: `Read this.${' word'.repeat(9000)} Who wrote it?` })

  expect(r.seen().at(-1)).toMatch(/Read this\..*Who wrote it\?/s)
  expect(r.seen().at(-1).length).toBeLessThan(2500)
})
