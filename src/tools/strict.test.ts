import { expect, test } from 'vitest'
import { bodyText } from '../agent/provider'
import { wireFormatOf } from '../providers/wire-formats'
import { rig } from '../testing/rig'

test.each([
  ['openai-chat', [true, undefined]],
  ['openai-responses', [true, false]],
  ['anthropic', [true, undefined]],
])('a strict tool is sent as strict in %s, and no other is', async (api, sent) => {
  const tools = [
    { kind: 'manual', name: 'exact', strict: true },
    { kind: 'manual', name: 'loose' },
  ]
  const r = rig({ file: { tools } })
  await r.send()

  const body = JSON.parse(bodyText(wireFormatOf(api), r.requests[0]))
  const own = body.tools
    .map((tool) => tool.function ?? tool)
    .filter(({ name }) => name === 'exact' || name === 'loose')
  expect(own.map(({ strict }) => strict)).toEqual(sent)
})
