import type { State } from '../agent/state'
import { isOtherToolsInput } from '../debugger/imported'
import type { LogEvent } from '../log/events'

/**
 * - `edit`: the user changed what the run said or did, or spoke for the model or for a tool.
 * - `setting`: the user changed the agent.
 * - `input`: the user gave what any agent's user might, such as a message or an approval.
 */
export type UserAction = 'edit' | 'setting' | 'input'

/** These replacements happened in the tool that wrote an imported log, or are a case's history. */
const NO_EDITS = ['rewind', 'rewritten', 'supplied', 'history']

/** What the user did by an event, given the state just after it. Pausing and stepping are none of these. */
export function userActionOf(event: LogEvent, state: State): UserAction | undefined {
  if (!event.input) return undefined

  const { type, data } = event
  switch (type) {
    case 'file/write':
    case 'step/edit':
    case 'tool/edit':
    case 'assistant/message':
    case 'request/reply':
    case 'plan/revise':
      return 'edit'
    case 'surface/replace':
      return NO_EDITS.includes(data.reason) ? undefined : 'edit'
    case 'tool/decision': {
      const isManual = state.turn?.step?.calls.find(({ id }) => id === data.callId)?.manual
      return isManual && data.decision.kind !== 'deny' ? 'input' : 'edit'
    }
    case 'session/config':
      return event.seq > 0 && !isOtherToolsInput(event, state) ? 'setting' : undefined
    case 'inbox/add':
      return data.message.source.kind === 'user' ? 'input' : undefined
    case 'inbox/remove':
    case 'inbox/wake':
    case 'approval/answer':
    case 'agent/cancel':
      return 'input'
    default:
      return undefined
  }
}
