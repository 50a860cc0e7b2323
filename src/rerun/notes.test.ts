import { expect, test, vi } from 'vitest'
import { isNote } from '../log/events'
import { isUserHook } from '../plugins/user-hooks/state'
import { openAiChatFormat } from '../providers/openai-chat/encode'
import { law } from '../testing/law'
import { playScript } from '../testing/random-run'
import { calls, rig, tool } from '../testing/rig'
import { notesOf, setNote } from '../trace/notes'
import { Trace } from '../trace/trace'
import { forkLog } from './fork'
import { replay } from './replay'

const textsIn = (log) => notesOf(new Trace(log)).map(({ text }) => text)

/** Writes a note after whatever the agent logs, so also inside actions and between chunks. */
function noteEverything(agent) {
  const trace = new Trace(agent.log)

  agent.subscribe(() => {
    trace.update()
    const span = trace.spans.at(-1)
    const isOwn = isNote(agent.log.entries(agent.log.length - 1)[0])
    if (span && !isOwn) agent.input(setNote(trace, span, 'For readers only'))
  })
}

law('a run sends the same bytes with notes as without, and replays', async (plain, script) => {
  const noted = playScript(script)
  noteEverything(noted.agent)
  await noted.input(script.opening)

  expect(noted.bodies).toEqual(plain.bodies)
  expect(noted.ends()).toEqual(plain.ends())

  const { log, plugins } = noted.agent
  const own = plugins.filter(({ name }) => !isUserHook(name))
  const result = await replay(log, { plugins: own, format: () => openAiChatFormat })
  expect(result).toEqual({ requests: plain.bodies.length })
})

test('a note does not wake the agent, and no plugin is told of it', async () => {
  const gate = vi.fn(() => true)
  const seen = []
  const observers = { 'session/event': ({ type }) => void seen.push(type) }
  const run = rig({ gate, plugins: [{ name: 'probe', observers }] })
  await run.send()
  gate.mockClear()

  const trace = new Trace(run.agent.log)
  await run.input(setNote(trace, trace.steps[0], 'Odd'))
  expect(gate).not.toHaveBeenCalled()

  await run.send()
  expect(new Set(seen)).toContain('turn/end')
  expect(seen).not.toContain('note/set')
})

test('a fork has the latest notes on what was over when it began', async () => {
  const run = rig({ tools: [tool('read')], main: [calls(['read']), 'One', 'Two'] })
  const trace = new Trace(run.agent.log)
  const note = (step, text) => {
    trace.update()
    return run.input(setNote(trace, trace.steps[step - 1], text))
  }

  await run.send()
  await note(1, 'Old words')
  await note(2, 'Removed later')
  await run.send()
  await note(1, 'New words')
  await note(2, '')
  await note(3, 'Not yet over')

  const { log } = run.agent
  expect(textsIn(forkLog(log, run.events('request/ready').at(-1).seq + 1, 0))).toEqual([
    'New words',
  ])
  expect(textsIn(forkLog(log, log.length, 0))).toEqual(['New words', 'Not yet over'])
})
