import { apply } from '../../agent/fold'
import { cancel, wakes } from '../../agent/inbox'
import { initialState, type State } from '../../agent/state'
import { memoize } from '../../lib/memoize'
import type { Config, Draft, LogEvent } from '../../log/events'
import { countBefore } from '../../log/log'
import type { Content } from '../../log/message'
import { draftOf } from '../../rerun/tape'
import { contentAt } from '../../trace/span'
import { answeredRequest } from '../../trace/steps'
import { afterTurn, comparePlaces, PHASE, type Place, placeOf } from './place'
import type { Recording } from './recording'
import { type Rewind, rewindIn } from './rewind'

/** Something that came from outside the recording's loop, and that a rerun needs too. */
export interface RecordedInput {
  readonly seq: number
  readonly place: Place
  readonly draft: Draft
  /** Of a message: its id in the inbox. */
  readonly id?: number
  /** Of a change to the agent: all its settings after that. */
  readonly config?: Config
  readonly rewind?: Rewind
}

/** What the user does to a session, as against an edit of what the model or a tool gave. */
const USERS_INPUT: readonly string[] = [
  ...['inbox/remove', 'inbox/wake', 'agent/cancel', 'session/config', 'file/write'],
  ...['round/begin', 'round/pause', 'round/resume', 'round/end', 'surface/replace'],
]

/** Another tool's loop made these, and ours would not. */
const OTHER_TOOLS_INPUT: readonly string[] = ['inbox/add', 'session/config', 'agent/hand-off']

/** The input that a rerun which keeps `kept` events is given, in order. */
export function inputAfter(recording: Recording, kept: number): RecordedInput[] {
  const { inbox, surface } = recording.trace.past.stateAt(kept)
  const later = allInputOf(recording).filter(({ seq }) => seq >= kept)
  const removed = new Set(
    later.flatMap(({ draft }) => (draft.type === 'inbox/remove' ? draft.data.id : [])),
  )

  // The ids of later messages may stand for others in a rerun.
  return later.filter(({ draft: { type, data }, id, rewind }) => {
    if (rewind) return true
    if (type === 'inbox/remove') return data.id < inbox.nextId
    if (type === 'surface/replace') return data.last < surface.nextId && data.first < surface.nextId
    return id === undefined || !removed.has(id)
  })
}

/** What came after the last request changed nothing that is graded, and is left out. */
const allInputOf = memoize((recording: Recording): RecordedInput[] => {
  const { log, steps } = recording
  const edited = editedMessages(recording)
  const state = initialState()
  const inputs: RecordedInput[] = []

  for (const event of log.eventsIn(0, recording.keptLength(steps))) {
    const { seq, type } = event
    const isForeign = seq < recording.foreignUntil
    const id = type === 'inbox/add' ? state.inbox.nextId : undefined
    const isUnprompted = isForeign && type === 'turn/start' && !state.inbox.items.some(wakes)
    const drafts = isUnprompted
      ? unpromptedTurn(event)
      : draftsFor(event, isForeign, edited.get(id))
    const rewind = rewindIn(event, state.surface)
    const place =
      drafts.length > 0 &&
      (isForeign ? foreignPlace(event, state, recording) : placeOf(state, log, seq))

    apply(state, event, [])
    const config = type === 'session/config' ? state.config : undefined
    if (place) inputs.push(...drafts.map((draft) => ({ seq, place, draft, id, config, rewind })))
  }
  return inputs.sort((a, b) => comparePlaces(a.place, b.place))
})

/** Another tool can begin a turn with no message from the user, as for a round of a goal. Ours has to be told to. */
function unpromptedTurn(start: LogEvent): Draft[] {
  return [draftOf(start), { type: 'step/owe', data: { messages: [], final: false } }]
}

function draftsFor(event: LogEvent, isForeign: boolean, edited?: Content): Draft[] {
  const { type, data, input } = event

  if (type === 'inbox/add') {
    // A message from one of our hooks is sent by that hook again.
    const isSent = isForeign || (input && data.message.source.kind === 'user')
    const message = { ...data.message, content: edited ?? data.message.content }
    return isSent ? [{ type, data: { ...data, message } }] : []
  }
  if (type === 'turn/end' && isForeign && data.reason.kind !== 'completed')
    return [cancel('The recording ends this turn here.', { keepInbox: true })]

  const isWanted =
    (input && USERS_INPUT.includes(type)) || (isForeign && OTHER_TOOLS_INPUT.includes(type))
  return isWanted ? [draftOf(event)] : []
}

/** Where our loop has to be given an event, for its requests to come out as the other tool's did. */
function foreignPlace(event: LogEvent, state: State, { log, trace }: Recording): Place {
  const place = placeOf(state, log, event.seq)
  const before = (turn: number, step: number): Place => ({
    ...{ turn, step: step - 1 },
    ...{ phase: PHASE.after, done: 0 },
  })

  if (event.type === 'turn/end') {
    const last = trace.lastBefore(event.seq, 'step', 'turn')
    const isUnanswered = last?.kind === 'step' && !answeredRequest(last)
    return isUnanswered ? { ...place, phase: PHASE.request, done: 0 } : place
  }
  if (event.type === 'surface/replace') {
    // A rewind after a turn's last step must not cut into a rerun that takes more steps.
    const nextStep = trace.steps[countBefore(trace.steps, event.seq)]
    const isLast = (trace.lastBefore(nextStep?.seq ?? 0, 'turn')?.seq ?? 0) > event.seq
    return isLast ? afterTurn(place.turn) : place
  }
  if (event.type !== 'inbox/add') return place

  // Our loop takes no message into an open step, and puts a follow-up after all that came with it.
  if (place.phase === PHASE.request) return before(place.turn, place.step)
  const followsOpening = !state.turn && state.inbox.items.some(({ kind }) => kind === 'followup')
  return followsOpening ? before(place.turn + 1, 1) : place
}

/** By their ids in the inbox: the messages that the user reworded before the model first saw them. */
function editedMessages({ trace }: Recording): Map<number | undefined, Content> {
  const edited = new Map<number | undefined, Content>()
  let nextRequest = Infinity

  for (const span of trace.spans.toReversed()) {
    if (span.kind === 'request' && span.purpose === 'main') nextRequest = span.seq
    if (span.kind !== 'message' || span.start.type !== 'inbox/claim') continue

    const { ids, admitted } = span.start.data
    const said = contentAt(span, nextRequest)
    if (said?.original && ids.length === admitted.length)
      edited.set(ids[admitted.indexOf(span.message)], said.content)
  }
  return edited
}
