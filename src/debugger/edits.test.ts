import fc from 'fast-check'
import { expect, test } from 'vitest'
import { addInput } from '../agent/inbox'
import { success } from '../agent/tool'
import { textContent } from '../log/message'
import { openAiChatFormat } from '../providers/openai-chat/encode'
import { replay } from '../rerun/replay'
import { expectPaired } from '../testing/paired'
import { calls, dag, node, rig, SIMPLE, tool } from '../testing/rig'
import { editEvents } from './edits'
import { controls, debugSlice, setBreakpoints } from './state'

const echo = tool('echo', { run: (input) => success(JSON.stringify(input)) })
const call = (id, input) => ({
  type: 'tool-call',
  id,
  name: 'echo',
  arguments: JSON.stringify(input),
})

async function pausedAt(value, options) {
  const r = rig({ main: [calls(['echo', { n: 1 }])], tools: [echo], ...options })
  await r.input(
    setBreakpoints([{ kind: 'stop', value, enabled: true }]),
    addInput('followup', 'Hi'),
  )

  async function goOnWith(edit) {
    await r.input(...editEvents(r.agent.state, edit), setBreakpoints([]), controls.continue)
    await expectReplays(r)
  }
  return { ...r, goOnWith, attempt: (edit) => () => editEvents(r.agent.state, edit) }
}

async function expectReplays({ agent }) {
  const { difference } = await replay(agent.log, {
    plugins: agent.plugins,
    format: () => openAiChatFormat,
  })
  expect(difference).toBeUndefined()
}

test.each([
  ['before request', { kind: 'message', id: 1, content: textContent('Yo') }, ['Yo', '', '{"n":1}']],
  [
    'before request',
    { kind: 'reply', content: [call('', { n: 7 })] },
    ['Hi', '', '{"n":7}', '', '{"n":1}'],
  ],
  [
    'after response',
    { kind: 'message', id: 2, content: [call('call_1', { n: 2 }), call('', { n: 3 })] },
    ['Hi', '', '{"n":2}', '{"n":3}'],
  ],
  ['before tool', { kind: 'arguments', callId: 'call_1', text: '{"n":4}' }, ['Hi', '', '{"n":4}']],
  [
    'before tool',
    { kind: 'result', callId: 'call_1', content: textContent('Mine'), isError: false },
    ['Hi', '', 'Mine'],
  ],
  ['before tool', { kind: 'skip', callId: 'call_1' }, ['Hi', '', 'The user skipped this call.']],
  ['after tool', { kind: 'message', id: 3, content: textContent('Fixed') }, ['Hi', '', 'Fixed']],
  ['after tool', { kind: 'delete', id: 2 }, ['Hi']],
])('D3: %s, the edit %j reaches the model, and replays', async (stop, edit, seen) => {
  const r = await pausedAt(stop)
  await r.goOnWith(edit)
  expect(r.seen()).toEqual(seen)
})

test('D3: the original stays in the log', async () => {
  const r = await pausedAt('after tool')
  await r.goOnWith({ kind: 'message', id: 3, content: textContent('Fixed') })
  expect(r.results()).toEqual(['{"n":1}'])
})

test('D3: a reply edited into plain text runs no call', async () => {
  const r = await pausedAt('after response')
  await r.goOnWith({ kind: 'message', id: 2, content: textContent('No need') })
  expect([r.results(), r.requests.length, r.ends()]).toEqual([[], 1, ['completed']])
})

test('D3: the user can answer a side request', async () => {
  const r = await pausedAt('before request', { file: { strategy: 'plan' } })
  await r.goOnWith({ kind: 'reply', content: textContent(dag(node('mine'))) })
  expect([r.purposes()[0], r.data('plan/intro')[0].nodeId]).toEqual(['main', 'mine'])
})

test('D3: a request that is reworded before it is planned is planned as reworded', async () => {
  const r = await pausedAt('before request', { file: { strategy: 'plan' }, decompose: [SIMPLE] })
  await r.goOnWith({ kind: 'entering', index: 0, content: textContent('Yo') })
  expect([r.seen(0), r.seen(1)]).toEqual([['Yo'], ['Yo']])
})

test('D3: the plan can be edited, but not into a cycle or out from under the running node', async () => {
  const r = await pausedAt('node intro', {
    file: { strategy: 'plan' },
    decompose: [dag(node('a'))],
  })

  expect(r.attempt({ kind: 'plan', dag: [node('a', 'b'), node('b', 'a')] })).toThrow('a → b → a')
  expect(r.attempt({ kind: 'plan', dag: [node('b')] })).toThrow('running node')

  await r.goOnWith({ kind: 'plan', dag: [node('a'), node('b', 'a')] })
  expect(r.data('plan/intro').map(({ nodeId }) => nodeId)).toEqual(['a', 'b'])
})

test.each([
  [{ kind: 'message', id: 9, content: textContent('?') }, 'no longer sees'],
  [{ kind: 'message', id: 1, content: textContent(' ') }, 'cannot be empty'],
  [{ kind: 'message', id: 2, content: textContent('No calls') }, 'have begun'],
  [{ kind: 'delete', id: 2 }, 'in progress'],
  [{ kind: 'reply', content: textContent('?') }, 'No request'],
  [{ kind: 'skip', callId: 'other' }, 'not waiting'],
  [{ kind: 'plan', dag: [] }, 'No plan'],
])('D3: %j is refused before a tool: %s', async (edit, reason) => {
  expect((await pausedAt('before tool')).attempt(edit)).toThrow(reason)
})

test('X4: no edit or deletion of any message, at any stop, breaks a pair', async () => {
  const content = fc.constantFrom(
    textContent('New'),
    [call('call_1', {})],
    [call('', {}), call('call_3', {})],
  )
  const edit = fc.record({
    kind: fc.constantFrom('message', 'delete'),
    id: fc.integer({ min: 1, max: 9 }),
    content,
  })

  const property = fc.asyncProperty(
    fc.array(edit, { minLength: 40, maxLength: 40 }),
    async (edits) => {
      const r = rig({
        main: [1, 2, 3].map((n) => calls(['echo', { n }], ['echo', { n }])),
        tools: [echo],
      })
      await r.input(controls.pause, addInput('followup', 'Hi'))

      while (debugSlice.of(r.agent.state).pausedAt) {
        const drafts = await Promise.resolve()
          .then(() => editEvents(r.agent.state, edits.pop()))
          .catch(() => [])
        await r.input(...drafts, controls.step)
      }
      r.bodies.forEach(expectPaired)
      await expectReplays(r)
    },
  )
  await fc.assert(property, { numRuns: 200, seed: 4747 })
})
