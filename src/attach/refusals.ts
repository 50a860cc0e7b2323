import type { State } from '../agent/state'
import { type Draft, type EventType, isNote } from '../log/events'
import type { Client } from './client'

/** The input that has a meaning for an agent whose loop is not ours. */
const POSSIBLE: readonly EventType[] = [
  'debug/break',
  'debug/resume',
  'debug/breakpoints',
  'agent/cancel',
  'session/config',
  'attach/edit',
  'inbox/add',
  'inbox/remove',
  'inbox/wake',
  'step/edit',
  'surface/replace',
  'assistant/message',
  'tool/edit',
  'tool/decision',
]

/** Throws, in words for the user, if some input could not be made good on the wire. */
export function assertPossible(draft: Draft, state: State, client: Client): void {
  const { type, data } = draft
  const { current, latest, isEnded } = client.arrivals

  if (isNote(draft)) return
  if (!POSSIBLE.includes(type))
    throw new Error('An attached agent runs its own loop, so that cannot be done to it.')
  if (isEnded && type !== 'debug/breakpoints')
    throw new Error('This run has ended. Choose Rerun from here.')

  if (type === 'assistant/message' && !current)
    throw new Error("Your agent has had this request's error. Step to its next request first.")

  const isDeletion = type === 'surface/replace' && data.messages.length === 0
  if (isDeletion && current && data.first === client.replyId)
    throw new Error('Your agent is waiting for this reply. Edit it, since it cannot be deleted.')

  const changesReply =
    type === 'assistant/message' || type === 'tool/edit' || type === 'tool/decision'
  if (latest?.request.conversation && (changesReply || client.editsEarlier(draft, state)))
    throw new Error('The provider holds this conversation, so only new messages can be edited.')
}
