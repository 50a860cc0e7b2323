import { memoize } from '../../lib/memoize'
import { assemble, seqsOf } from '../../log/chunks'
import type { Draft, EventData } from '../../log/events'
import { type Content, isEmpty } from '../../log/message'
import { BodyHasher } from '../body-hash'
import { thrownBy } from '../hook-runner'
import type { Action, ActionContext } from '../plugin'
import { ProviderError, type StreamEnd } from '../provider'
import { buildRequest } from '../request'
import { type OpenRequest, openRequest, type State } from '../state'

const hashersOf = memoize((_: State) => ({ main: new BodyHasher(), side: new BodyHasher() }))

export const send: Action<'send'> = {
  name: 'send',

  async perform(context) {
    const { state, host, hooks, signal, emit, progress } = context
    const open = openRequest(state)
    const request = buildRequest(state)
    if (!open || !request) throw new Error('No request is ready.')

    const provider = host.provider(request.config.api)
    const body = provider.encode(request)
    const bodyHash = hashersOf(state)[open.purpose === 'main' ? 'main' : 'side'].hash(body)
    progress({ type: 'request/start', data: { purpose: request.purpose, bodyHash } })

    try {
      // A listener may wrap the stream, but the body that was hashed is the one that is sent.
      const end = await hooks.waterfall('llm/stream', { request, emit }, (wrapped) =>
        provider.stream({ request, body, signal, emit: wrapped.emit }),
      )
      return [replyTo(open, end, context)]
    } catch (error) {
      const thrown = thrownBy(error)
      if (signal.aborted || !(thrown instanceof ProviderError)) throw error

      const { failure, usage } = thrown
      return [{ type: 'request/error', data: { error: failure, ...(usage && { usage }) } }]
    }
  },
}

function replyTo(open: OpenRequest, end: StreamEnd, { state, log }: ActionContext): Draft {
  const { finish, usage } = end
  const runs = log.runs(open.startSeq)
  const blocks = assemble(runs)

  // The first empty reply is a failure, which may be retried. A second is the model's answer.
  const wasEmpty = open.failures.some(({ kind }) => kind === 'empty')
  if (isEmpty(blocks) && finish === 'stop' && !wasEmpty) {
    const error = { kind: 'empty', message: 'The model sent an empty reply.' } as const
    return { type: 'request/error', data: { error, usage } }
  }

  const content = finish === 'length' ? withoutCalls(blocks) : withUniqueIds(blocks, state.callIds)
  return replyEvent(open, { message: { content }, usage, finish, sourceEventSeqs: seqsOf(runs) })
}

/** Only the reply to a main request becomes history. */
export function replyEvent({ purpose }: OpenRequest, reply: EventData['assistant/message']): Draft {
  return purpose !== 'main'
    ? { type: 'request/reply', data: { purpose, ...reply } }
    : { type: 'assistant/message', data: reply }
}

export function withoutCalls(content: Content): Content {
  return content.filter((block) => block.type !== 'tool-call')
}

export function withUniqueIds(content: Content, used: ReadonlySet<string>): Content {
  const added = new Set<string>()

  return content.map((block) => {
    if (block.type !== 'tool-call') return block

    let { id } = block
    for (let n = used.size + added.size + 1; !id || used.has(id) || added.has(id); n++) {
      id = `call_${n}`
    }
    added.add(id)
    return { ...block, id }
  })
}
