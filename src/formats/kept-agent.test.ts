import { expect, test } from 'vitest'
import { Log } from '../log/log'
import { newLog } from '../runtime/open-agent'
import { calls, MODEL, rig } from '../testing/rig'
import { Trace } from '../trace/trace'
import { configure, parseAgent, starterAgent } from './agent-file'
import { importSessions } from './import'
import { isBlankAgent, keptAgent } from './kept-agent'

const EXAMPLE = parseAgent({ system: 'Old', example: { prompt: 'Hi' } })

function keptAfter(log, changes) {
  const added = changes ? [{ ...configure(changes), seq: log.length, time: 1, input: true }] : []
  return keptAgent(new Trace(new Log([...log.entries(), ...added])))
}

test('the agent is passed on as it was last set, with its own files and none that a run wrote', async () => {
  const run = rig({
    file: { system: 'Old', files: { a: 'Mine' }, tools: [{ kind: 'builtin', name: 'write_file' }] },
    main: [calls(...['a', 'b'].map((path) => ['write_file', { path, content: 'Written' }]))],
  })
  await run.send()
  const { system, files, history } = keptAfter(run.agent.log, { system: 'New' })

  expect(run.agent.state.files.get('a')).toBe('Written')
  expect([system, files]).toEqual(['New', { a: 'Mine' }])
  expect(history).toMatchObject([{ text: 'Old', changedTo: 'New' }])
})

test('an example is passed on only once the user has changed it, and from then on', () => {
  const changed = keptAfter(newLog(EXAMPLE, 0), { tools: starterAgent.tools })

  expect(keptAfter(newLog(EXAMPLE, 0))).toBeUndefined()
  expect(keptAfter(newLog(changed, 0))).toEqual(changed)
})

test('an import is passed on only once the user has connected it', () => {
  const messages = [
    { role: 'system', content: 'Theirs' },
    { role: 'user', content: 'Hi' },
    { role: 'assistant', content: 'Hello' },
  ]
  const [{ log }] = importSessions(Buffer.from(JSON.stringify({ model: 'm', messages }))).sessions

  expect([keptAfter(log), keptAfter(log, { system: 'Mine' })]).toEqual([undefined, undefined])
  expect(keptAfter(log, { model: parseAgent({ model: MODEL }).model }).system).toBe('Theirs')
})

test('the starter agent stays blank on another model, but not with another prompt', () => {
  const { model } = parseAgent({ model: MODEL })
  const kept = [{ model }, { system: 'Mine' }].map((changes) =>
    keptAfter(newLog(starterAgent, 0), changes),
  )

  expect(kept.map(isBlankAgent)).toEqual([true, false])
})
