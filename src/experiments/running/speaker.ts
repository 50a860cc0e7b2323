import { addInput } from '../../agent/inbox'
import type { Draft } from '../../log/events'
import { type Content, imagesOf, textOf } from '../../log/message'
import type { Trace } from '../../trace/trace'
import type { Conversation } from '../conversation'
import { askUser, type UserSpend } from './simulated-user'
import { SIMULATED, turnsOf } from './transcript'
import type { Shared } from './unattended'

const SAID_NOTHING = 'The simulated user ended the conversation before it had said anything.'

/** The user's side of a conversation. The log says whose turn is next, so it can take up a stored run. */
export class Speaker {
  /** Why the simulated user could not go on. */
  failure: string | undefined

  /** `spend` is what the simulated user has taken so far. */
  constructor(
    private readonly conversation: Conversation,
    private readonly shared: Shared,
    public spend?: UserSpend,
  ) {}

  /** The input that starts the next turn. There is none once the conversation is over. */
  async nextTurn(trace: Trace): Promise<Draft[] | undefined> {
    const { history, turns, user } = this.conversation
    const done = trace.head.turns
    const written = turns[done]

    if (written) return inputsFor(written)
    if (!user || done >= turns.length + user.maxTurns) return undefined

    const said = [...history, ...turnsOf(trace).flat()]
    const { spend, message, failure } = await askUser(user, said, this.shared)
    this.spend = this.spend ? sum(this.spend, spend) : spend

    if (message) return [addInput('followup', message, { kind: 'user', label: SIMULATED })]
    this.failure = failure ?? (done === 0 ? SAID_NOTHING : undefined)
    return undefined
  }
}

/** Only a first turn can have no message. No input would open it, so it is opened here with a step to take. */
function inputsFor(content: Content): Draft[] {
  if (content.length > 0)
    return [addInput('followup', textOf(content), { kind: 'user' }, imagesOf(content))]

  return [
    { type: 'turn/start', data: { turn: 1 } },
    { type: 'inbox/claim', data: { ids: [], admitted: [] } },
    { type: 'step/owe', data: { messages: [], final: false } },
  ]
}

function sum(a: UserSpend, b: UserSpend): UserSpend {
  const cost = a.cost === undefined || b.cost === undefined ? undefined : a.cost + b.cost
  return { tokens: a.tokens + b.tokens, cost }
}
