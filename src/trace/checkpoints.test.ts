import { expect, test } from 'vitest'
import { apply, fold } from '../agent/fold'
import { initialState } from '../agent/state'
import { standardPlugins } from '../debugger/standard-plugins'
import { Log } from '../log/log'
import { calls, dag, node, rig, tool } from '../testing/rig'
import { Checkpoints } from './checkpoints'

const whole = (state) => [state, ...standardPlugins.map(({ slice }) => slice?.of(state))]

test('a past state from a checkpoint is the one that folding from the start gives', async () => {
  const r = rig({
    file: { strategy: 'plan' },
    tools: [tool('t')],
    decompose: () => dag(node('a'), node('b', 'a')),
    main: ({ messages }) => (messages.at(-1).role === 'tool' ? 'Done.' : calls(['t'], ['t'])),
  })
  await r.send()
  await r.send()

  const [log, head] = [new Log(), initialState()]
  const checkpoints = new Checkpoints(log, 3)
  for (const entry of r.agent.log.entries()) {
    log.add(entry)
    if (entry.type === 'assistant/chunks') continue
    apply(head, entry, standardPlugins)
    checkpoints.offer(head, log.length)
  }

  for (const { seq } of log.events.toReversed())
    expect(whole(checkpoints.stateAt(seq))).toEqual(
      whole(fold(log.eventsIn(0, seq), standardPlugins)),
    )
})
