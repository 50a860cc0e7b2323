import { expect, test } from 'vitest'
import { changesIn, joinHistories, promptHistory } from './prompt-history'

/** The agent of a session that began with `agent`, and then set these system prompts. */
function edited(agent, prompts, start = 0) {
  const events = [agent, ...prompts.map((system) => ({ system }))].map((changes, nth) => ({
    type: 'session/config',
    data: { changes },
    time: start + nth,
  }))
  return { system: prompts.at(-1), history: promptHistory(events) }
}

const savedOver = (older, newer) => ({ ...newer, history: joinHistories(older, newer, 100) })
const shown = (agent) => changesIn(agent).map(({ text, changedTo }) => `${text}>${changedTo}`)

test('a prompt that comes back is a change each time, however often the agent is saved', () => {
  const first = edited({ system: 'A' }, ['B'])
  const last = edited({ system: 'A' }, ['B', 'A', 'C'])

  expect(shown(savedOver(savedOver(first, last), last))).toEqual(['A>B', 'B>A', 'A>C'])
})

test('a prompt that was emptied is shown as that', () => {
  expect(shown(edited({ system: 'A' }, ['', 'C']))).toEqual(['A>', '>C'])
})

test("saving one session's agent over another's keeps the changes of both, and adds the save", () => {
  const older = edited({ system: 'A' }, ['B'])
  const newer = edited({ system: 'A' }, ['C'], 10)

  expect(shown(savedOver(older, newer))).toEqual(['A>B', 'A>C', 'B>C'])
})

test('a history that has only the earlier texts is read as a chain', () => {
  const history = ['A', 'B'].map((text, changedAt) => ({ setting: 'system', text, changedAt }))
  const saved = { system: 'C', history }

  expect(shown(savedOver(saved, edited(saved, ['D'], 10)))).toEqual(['A>B', 'B>C', 'C>D'])
})
