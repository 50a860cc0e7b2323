import type { Draft, EndReason } from '../../log/events'
import type { UserMessage } from '../../log/message'
import { claimable } from '../inbox'
import type { Action } from '../plugin'
import type { InboxItem } from '../state'

/** Takes input from the inbox through `agent/pre-step`, opening a turn if none is open. */
export const claim: Action<'claim'> = {
  name: 'claim',

  async perform({ state, plugins, hooks, progress }) {
    const items = claimable(state, plugins)
    const isFirst = !state.turn
    if (isFirst) progress({ type: 'turn/start', data: { turn: state.turns + 1 } })

    // If a hook refuses, injected context stays in the inbox. Other items leave it, so that they are not offered and refused for ever.
    const refused = claimed(items.filter(({ kind }) => kind !== 'inject'))
    const offered = { messages: items.map((item) => item.message) }

    const verdict = await hooks
      .waterfall('agent/pre-step', offered, ({ messages }) => ({ kind: 'enter', messages }))
      .catch((error: unknown) => {
        hooks.notes.push(refused)
        throw error
      })

    if (verdict.kind === 'reject') {
      return [refused, halt({ kind: 'blocked', message: verdict.reason })]
    }
    if (isFirst && verdict.messages.length === 0) {
      return [claimed(items), halt({ kind: 'completed' })]
    }
    return [claimed(items, verdict.messages)]
  },
}

function claimed(items: InboxItem[], admitted: UserMessage[] = []): Draft {
  return { type: 'inbox/claim', data: { ids: items.map(({ id }) => id), admitted } }
}

export function halt(reason: EndReason): Draft {
  return { type: 'turn/halt', data: { reason } }
}
