import type { Message } from '../../log/message'
import { isRunByServer } from '../../providers/openai-responses/built-in'
import { type Located, locateMessages } from './messages'
import type { CallResult, Item, Reply, UserItem } from './transcript'

/** An item that the model sees. */
export type MessageItem = UserItem | Reply | CallResult

/** One message of a request. Several can share an entry of its list, and one can span several. */
export type HistoryMessage = Located<MessageItem>

export function isMessage(item: Item): item is MessageItem {
  return item.kind === 'user' || item.kind === 'reply' || item.kind === 'result'
}

/** The messages in a request's list, from the place `start` on, but for its system prompt. */
export function readHistory(list: readonly unknown[], start = 0): HistoryMessage[] {
  // What the server ran by itself is a part of its reply, and no call that waits for the client.
  const spoken = list.map((raw) =>
    isRunByServer(raw) ? { role: 'assistant', type: 'message' } : raw,
  )

  return locateMessages(spoken, start).located.flatMap(({ item, from, to }) =>
    isMessage(item) ? { item, from, to } : [],
  )
}

/** An item as it stands on the surface. What is labelled comes from `origin`, and not from the user. */
export function toMessage(item: MessageItem, origin: string): Message {
  const { content } = item
  if (item.kind === 'reply') return { role: 'assistant', content }
  if (item.kind === 'result')
    return {
      role: 'tool',
      callId: item.callId ?? '',
      content,
      isError: item.isError ?? false,
      ...(item.simulated && { simulated: true }),
    }

  const { label } = item
  return {
    role: 'user',
    content,
    source: label ? { kind: 'plugin', plugin: origin, label } : { kind: 'user' },
  }
}
