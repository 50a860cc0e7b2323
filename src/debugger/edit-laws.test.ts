import { expect } from 'vitest'
import { addInput } from '../agent/inbox'
import { batchOf } from '../agent/state'
import { configure } from '../formats/agent-file'
import { callsOf, textContent, textOf } from '../log/message'
import { forkLog } from '../rerun/fork'
import { law } from '../testing/law'
import { playScript } from '../testing/random-run'
import { argumentsUsed } from '../trace/calls'
import { rewording } from '../trace/rewording'
import { conversationRows } from '../trace/rows'
import { contentAt } from '../trace/span'
import { Trace } from '../trace/trace'
import { controls } from './state'

const MARK = 'Changed by hand'
const MARKED_ARGUMENTS = JSON.stringify({ note: MARK })

const choose = (list, pick) => list[pick % list.length]

/** A fork of the run with the edit made, or nothing if the edit is refused. */
function forkWith({ agent }, stop, toEdit) {
  try {
    return forkLog(agent.log, stop.seq, 0, { edit: toEdit() })
  } catch {
    return undefined
  }
}

/** Runs a fork on, with no further input and nothing that would end its turn, or rewrite or shrink its messages. */
async function runOn(script, log) {
  const plain = { ...script, hooked: false, main: [], decompose: [], summary: [], compaction: [] }
  const simulation = Array(100).fill([{ text: '<result>Made up</result>' }])
  const fork = playScript({ ...plain, simulation }, { log, fed: Infinity })

  await fork.input(configure({ hooks: [], compaction: { enabled: false } }), controls.continue)
  await fork.input(addInput('followup', 'And now?'))
  return fork
}

law(
  'an edit of any message, from any stop, is refused or changes that message alone',
  (run, { picks }) => {
    const trace = new Trace(run.agent.log)
    const stop = choose(trace.stops, picks[0])
    const spans = trace.spans.filter((span) => span.kind === 'message' || span.messageId)

    for (const span of stop ? spans.slice(0, 12) : []) {
      const content = [...textContent(MARK), ...callsOf(contentAt(span, stop.seq)?.content ?? [])]
      const log = forkWith(run, stop, () => rewording(trace, span, stop.seq, { content }))
      if (!log) continue

      const changed = conversationRows(new Trace(log), Infinity).filter(
        (row) => textOf(contentAt(row, Infinity)?.content ?? []) === MARK,
      )
      expect(changed.map(({ key }) => key)).toEqual([span.key])
    }
  },
)

/** Every edit that carries the mark and might be made in a state. */
function editsAt(state) {
  const words = textContent(MARK)
  const remade = (call) => ({ ...call, arguments: MARKED_ARGUMENTS })

  return [
    ...state.surface.items.slice(-4).flatMap(({ id, message: { content } }) => [
      { kind: 'message', id, content: [...words, ...callsOf(content)] },
      { kind: 'message', id, content: callsOf(content).map(remade), isOfCalls: true },
    ]),
    ...state.turn.entering.map((_, index) => ({ kind: 'entering', index, content: words })),
    ...(state.turn.sideRequest ? [] : [{ kind: 'reply', content: words }]),
    ...batchOf(state).flatMap(({ id: callId }) => [
      { kind: 'arguments', callId, text: MARKED_ARGUMENTS, isOfCalls: true },
      { kind: 'result', callId, content: words, isError: false },
    ]),
  ].filter(({ content }) => content?.length !== 0)
}

const callsMade = ({ agent }) =>
  new Trace(agent.log).spans
    .filter(({ kind }) => kind === 'call')
    .map((span) => argumentsUsed(span, Infinity))

/** A simulation that had failed by the stop ends the turn as a cancel does, before any call of the batch has run. */
const isCutShort = (fork, stop) =>
  fork
    .events('turn/end')
    .some(({ seq, data }) => seq > stop.seq && data.reason.plugin === 'simulate')

law('an edit is refused, or it shows in what is sent next', async (run, script) => {
  const trace = new Trace(run.agent.log)
  const stop = choose(trace.stops, script.picks[0])
  if (!stop) return

  for (const edit of editsAt(trace.past.stateAt(stop.seq))) {
    const log = forkWith(run, stop, () => edit)
    if (!log) continue

    const fork = await runOn(script, log)
    if (isCutShort(fork, stop)) continue

    const sent = edit.isOfCalls ? callsMade(fork) : fork.bodies
    expect(String(sent), `${stop.name} ${JSON.stringify(edit)}`).toContain(MARK)
  }
})
