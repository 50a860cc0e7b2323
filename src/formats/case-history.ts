import { asTemplate } from '../agent/prompt'
import { type Content, callsOf, dataUrl, isEmpty, type Message, textOf } from '../log/message'
import type { ChatMessage } from './case'
import { isMessage, toMessage } from './import/history'
import { locateMessages, ROLE } from './import/messages'
import { pairResults } from './import/pair-results'
import type { Item } from './import/transcript'

/** A case's `history` as the model is to see it. Throws if any of it would be lost, or refused by a provider. */
export function readCaseHistory(history: readonly ChatMessage[]): Message[] {
  const { items, results } = pairResults(itemsIn(history))

  return items.flatMap((item): Message[] => {
    if (!isMessage(item)) throw new Error('history: A tool result answers no call.')

    const answers = callsOf(item.content).map((call): Message => {
      const result = results.get(call)
      if (!result) throw new Error(`history: The call to ${call.name} has no result.`)
      return toMessage({ ...result, callId: call.id }, 'history')
    })
    return [toMessage(item, 'history'), ...answers]
  })
}

function itemsIn(history: readonly ChatMessage[]): Item[] {
  const { system, located } = locateMessages(history)
  if (system !== undefined)
    throw new Error(
      "history: It starts with a system message. Put that in the agent's system prompt.",
    )

  const unread = new Set(located.filter(({ item }) => !isMessage(item)).map(({ from }) => from))
  const spoken = new Set<number>()

  for (const { item, from, to } of located) {
    if (isMessage(item) && item.kind !== 'result' && isEmpty(item.content)) continue
    for (let place = from; place < to; place++) spoken.add(place)
  }

  for (const [place, { role }] of history.entries()) {
    const problem =
      (!ROLE.test(role) && `has the role "${role}". Use user, assistant or tool`) ||
      (unread.has(place) && 'holds something besides text, images, calls and results') ||
      (!spoken.has(place) && 'is blank')
    if (problem) throw new Error(`history: Message ${place + 1} ${problem}.`)
  }
  return located.map(({ item }) => item)
}

/** The `history` that `readCaseHistory` reads back as these messages, but for providers' signatures. Braces stay text. */
export function writeCaseHistory(messages: readonly Message[]): ChatMessage[] {
  return messages
    .filter(({ role, content }) => role === 'tool' || !isEmpty(content))
    .map(toChatMessage)
}

function toChatMessage(message: Message): ChatMessage {
  const { role } = message
  const content = toChatContent(message.content)

  if (role === 'user') return { role, content }
  if (role === 'tool')
    return {
      ...{ role, tool_call_id: message.callId, content },
      ...(message.isError && { status: 'error' }),
      ...(message.simulated && { simulated: true }),
    }

  const reasoning = textOf(message.content, 'reasoning')
  const calls = callsOf(message.content).map(({ id, name, arguments: given }) => ({
    id,
    type: 'function',
    function: { name, arguments: asTemplate(given) },
  }))
  return {
    ...{ role, content },
    ...(reasoning && { reasoning_content: asTemplate(reasoning) }),
    ...(calls.length > 0 && { tool_calls: calls }),
  }
}

function toChatContent(content: Content): unknown {
  const parts = content.flatMap((block): object[] => {
    if (block.type === 'text') return [{ type: 'text', text: asTemplate(block.text) }]
    return block.type === 'image' ? [{ type: 'image_url', image_url: { url: dataUrl(block) } }] : []
  })
  const isText = parts.length <= 1 && !content.some(({ type }) => type === 'image')

  return isText ? asTemplate(textOf(content)) : parts
}
