import { withUniqueIds } from '../../agent/actions/send'
import type { ActionContext } from '../../agent/plugin'
import type { State } from '../../agent/state'
import { debugSlice } from '../../debugger/state'
import { unlessAborted } from '../../lib/abort'
import { deltaBetween } from '../../lib/json-delta'
import { seqsOf } from '../../log/chunks'
import type { Draft, EventData } from '../../log/events'
import type { Usage } from '../../log/request'
import { pricerFor } from '../../providers/prices'
import type { Arrival } from '../arrival'
import type { Client } from '../client'
import { outgoingOf } from '../outgoing'
import { repliesIn } from '../position'

const FREE: Usage = { inputTokens: 0, outputTokens: 0, cost: 0 }

/** The stops between a reply's end and the moment at which the client must have it. */
const STOPS_WITH_A_REPLY = ['after response', 'before tool', 'after step', 'turn stopping']

type Reply = EventData['assistant/message']

/** Has the provider, or the recording, answer the client's request. */
export async function send(client: Client, context: ActionContext): Promise<Draft[]> {
  const { state, log, signal, progress, emit } = context
  const { header } = state
  const arrival = client.arrivals.current
  if (!arrival || !header) throw new Error('No request is ready.')

  const { logged, text } = outgoingOf(arrival, client, { state, header })
  const { revision } = client
  const recorded = arrival.isHeld ? client.playback?.replies[repliesIn(state)] : undefined

  progress(
    ...client.header.listChanges(header),
    { type: 'attach/request', data: { body: deltaBetween(client.lastBody, logged) } },
    { type: 'request/start', data: { purpose: 'main', bodyHash: '' } },
  )
  client.lastBody = logged

  if (recorded) {
    const reply = { ...recorded, usage: FREE, sourceEventSeqs: [] }
    return [replyEvent(client, { arrival, state, reply, counted: recorded.usage })]
  }

  const forwarded = arrival.isHeld ? undefined : arrival.relay
  const isHeld = client.holdsReplies || mayStopAtReply(state)
  const relay = forwarded ?? arrival.forward({ body: text, isHeld })
  const pricing = pricerFor(header.config)

  const from = log.length
  relay.listen(emit)
  const outcome = await unlessAborted(relay.outcome, signal)
  const usage = outcome.usage && (await pricing)(outcome.usage)

  if (outcome.kind === 'failure') {
    client.arrivals.current = undefined
    return [{ type: 'request/error', data: { error: outcome.failure, usage } }]
  }

  client.answeredHeader = header
  const reply: Reply = {
    message: { content: outcome.content },
    usage,
    finish: outcome.finish,
    sourceEventSeqs: seqsOf(log.runs(from)),
  }
  return [replyEvent(client, { arrival, state, reply, counted: usage, revision })]
}

interface Replying {
  readonly arrival: Arrival
  readonly state: State
  readonly reply: Reply
  /** The tokens that the client is told of. Some decide by them when to compact. */
  readonly counted: Usage | undefined
  /** Of the user's edits, when the provider was asked. */
  readonly revision?: number
}

function replyEvent(client: Client, replying: Replying): Draft {
  const { arrival, state, reply, counted, revision } = replying
  const content = withUniqueIds(reply.message.content, state.callIds)
  // It is for the client to go on with a reply that the provider has paused.
  const finish = reply.finish === 'paused' ? 'stop' : reply.finish

  client.view.noteReply(reply.message.content, content, revision)
  client.handover.note(arrival, { content, usage: counted })
  if (!arrival.isHeld) client.arrivals.current = undefined

  return { type: 'assistant/message', data: { ...reply, message: { content }, finish } }
}

/** A reply is held back only if the debugger could stop before the client must have it. */
function mayStopAtReply(state: State): boolean {
  const { armed, until, breakpoints } = debugSlice.of(state)
  const tools = state.header?.tools ?? []

  return (
    armed ||
    until !== undefined ||
    breakpoints.some(({ enabled, kind, value }) => {
      if (!enabled || kind === 'node') return false
      if (kind === 'tool') return tools.some(({ name }) => name === value)
      return kind === 'condition' || STOPS_WITH_A_REPLY.includes(value)
    })
  )
}
