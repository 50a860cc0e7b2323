import fc from 'fast-check'
import { batchOf, openRequest } from '../agent/state'
import { editEvents } from '../debugger/edits'
import { callsOf, textContent } from '../log/message'
import { planOf } from '../plugins/plan/state'

const WORDS = textContent('By hand')
const CALL = { type: 'tool-call', id: '', name: 'safe', arguments: '{"n":3}' }

const choose = (list, pick) => list[pick % list.length]

/** Each gives the edits of one kind that might be made at a stop. */
const EDITS = [
  ({ surface }) =>
    surface.items.map(({ id, message }) => ({
      kind: 'message',
      id,
      content: [...WORDS, ...callsOf(message.content)],
    })),
  ({ surface }) =>
    surface.items
      .filter(({ message }) => message.role !== 'tool')
      .map(({ id }) => ({ kind: 'delete', id })),
  ({ turn }) => [{ kind: 'message', id: turn.step?.replyId, content: [CALL] }],
  ({ turn }) => turn.entering.map((_, index) => ({ kind: 'entering', index, content: WORDS })),
  (state) =>
    openRequest(state) ? [WORDS, [CALL]].map((content) => ({ kind: 'reply', content })) : [],
  (state) => batchOf(state).map(({ id }) => ({ kind: 'arguments', callId: id, text: '{"n":9}' })),
  (state) => batchOf(state).map(({ id }) => ({ kind: 'skip', callId: id })),
  (state) =>
    batchOf(state).map(({ id }) => ({
      kind: 'result',
      callId: id,
      content: WORDS,
      isError: false,
    })),
  (state) => [{ kind: 'plan', dag: planOf(state)?.nodes.toReversed() }],
]

/** Picks by the number of actions that come before them. Half of all runs have none. */
export const editsArbitrary = fc.oneof(
  fc.constant([]),
  fc.array(fc.tuple(fc.nat(60), fc.nat()), { minLength: 4, maxLength: 20, size: 'max' }),
)

/** One of the edits that the debugger allows at this stop, as its events. */
export function pickEdit(state, pick) {
  const allowed = (edit) => {
    try {
      return [editEvents(state, edit)]
    } catch {
      return []
    }
  }
  const write = { type: 'file/write', data: { path: 'a', text: 'By hand' } }
  const kinds = [...EDITS.map((editsAt) => editsAt(state).flatMap(allowed)), [[write]]]

  return choose(
    choose(
      kinds.filter(({ length }) => length > 0),
      pick,
    ),
    pick >> 4,
  )
}
