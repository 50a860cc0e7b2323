import { expect, test } from 'vitest'
import { bodyText } from '../agent/provider'
import { withValueAt } from '../lib/json-path'
import { modelEntrySchema } from './model'
import { effortPath, numberParametersOf } from './parameters'
import { wireFormatOf } from './wire-formats'

test.each([
  ['openai', 'openai-chat', { max_completion_tokens: 9, reasoning_effort: 'low' }],
  ['openai', 'openai-responses', { max_output_tokens: 9, reasoning: { effort: 'low' } }],
  ['anthropic', 'anthropic', { max_tokens: 9, output_config: { effort: 'low' } }],
  ['openrouter', 'openai-chat', { max_tokens: 9, reasoning: { effort: 'low' } }],
  ['groq', 'openai-chat', { max_tokens: 9, reasoning_effort: 'low' }],
])('the fields reach %s in %s under its own names', (preset, api, sent) => {
  const model = modelEntrySchema.parse({ preset, api, id: 'm' })
  const [temperature, limit] = numberParametersOf(model)
  const params = [
    [temperature.path, 0.5],
    [limit.path, 9],
    [effortPath(model), 'low'],
  ].reduce((all, [path, value]) => withValueAt(all, path, value), {})

  const format = wireFormatOf(api)
  const config = format.complete({ ...model, params })
  const body = bodyText(format, { purpose: 'main', system: '', tools: [], messages: [], config })
  expect(JSON.parse(body)).toMatchObject({ temperature: 0.5, ...sent })
})

test('an emptied field takes only its own value away', () => {
  const path = ['reasoning', 'effort']

  expect(withValueAt({ seed: 1, reasoning: { effort: 'low' } }, path, undefined)).toEqual({
    seed: 1,
  })
  expect(withValueAt({ reasoning: { effort: 'low', summary: 'auto' } }, path, undefined)).toEqual({
    reasoning: { summary: 'auto' },
  })
})
