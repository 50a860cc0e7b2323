import { expect, test } from 'vitest'
import { editEvents } from '../debugger/edits'
import { controls } from '../debugger/state'
import { configure } from '../formats/agent-file'
import { textContent } from '../log/message'
import { forkLog } from '../rerun/fork'
import { calls, rig, tool } from '../testing/rig'
import { nameOfChanges } from './fork-name'
import { Trace } from './trace'

const tools = [tool('get_order')]
const content = textContent('Other')

/** A plain fork at a stop of the second step of three. */
async function forkAt(stop) {
  const parent = rig({
    tools,
    main: [calls(['get_order']), calls(['get_order', { n: 2 }]), 'Done.'],
  })
  await parent.send()

  const { seq } = new Trace(parent.agent.log).stops.filter((one) => one.name === stop)[1]
  const r = rig({ tools, log: forkLog(parent.agent.log, seq, 0) })
  const { state } = r.agent

  return {
    ...r,
    model: state.config.model,
    callId: state.turn.step?.calls[0]?.id,
    idOf: (role) => state.surface.items.find(({ message }) => message.role === role).id,
    edit: (edit) => r.input(...editEvents(r.agent.state, edit)),
    name: () => nameOfChanges(new Trace(r.agent.log), seq),
  }
}

test.each([
  [
    'Result of get_order edited at step 1',
    'before request',
    (f) => ({ kind: 'message', id: f.idOf('tool'), content }),
  ],
  [
    'Message edited at step 1',
    'before request',
    (f) => ({ kind: 'message', id: f.idOf('user'), content }),
  ],
  [
    'Reply deleted at step 1',
    'before request',
    (f) => ({ kind: 'delete', id: f.idOf('assistant') }),
  ],
  ['Reply written at step 2', 'before request', () => ({ kind: 'reply', content })],
  [
    'Arguments of get_order edited at step 2',
    'before tool',
    ({ callId }) => ({ kind: 'arguments', callId, text: '{}' }),
  ],
  [
    'Call of get_order skipped at step 2',
    'before tool',
    ({ callId }) => ({ kind: 'skip', callId }),
  ],
  [
    'Result of get_order written at step 2',
    'before tool',
    ({ callId }) => ({ kind: 'result', callId, content, isError: false }),
  ],
])('%s', async (name, stop, editOf) => {
  const fork = await forkAt(stop)
  expect(fork.name()).toBeUndefined()

  await fork.edit(editOf(fork))
  expect(fork.name()).toBe(name)
})

test('changes before the next request are counted, and later ones leave the name', async () => {
  const fork = await forkAt('before request')
  await fork.input(configure({ model: { ...fork.model, id: 'gpt-x' } }))
  expect(fork.name()).toBe('Model: gpt-x at step 2')

  await fork.input(configure({ system: 'Be brief.' }), controls.continue)
  await fork.input(configure({ tools: [] }), configure({ variables: { a: 'b' } }))
  expect(fork.name()).toBe('Model: gpt-x at step 2, and 1 more')
})

test('a price is no change, and nor is a change that was undone', async () => {
  const fork = await forkAt('before request')
  await fork.input(configure({ model: { ...fork.model, price: { input: 1, output: 1 } } }))
  await fork.input(configure({ system: 'Be brief.' }))
  expect(fork.name()).toBe('System prompt changed')

  await fork.input(configure({ system: '' }))
  expect(fork.name()).toBeUndefined()
})
