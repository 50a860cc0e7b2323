import { stringifyJson } from '../../lib/json'
import { dataUrl, imagesOf, textOf } from '../../log/message'
import { asFunctions } from '../../providers/openai-chat/encode'
import { type Dialogue, type DialogueMessage, type DialogueReply, withImageNotes } from './dialogue'

export const NO_LINE = 'A fine-tuning line needs a reply, and there is none.'

/** One line of a fine-tuning file, which has no place for reasoning. A session with no reply has none. */
export function toFineTuning({ system, tools, turns }: Dialogue): string {
  const said = turns.flatMap((turn) => turn.messages).filter((message) => !isSilent(message))
  if (!said.some(({ role }) => role === 'assistant')) return ''

  const conversation = said.flatMap(toMessages)
  const messages = system ? [{ role: 'system', content: system }, ...conversation] : conversation
  return `${stringifyJson({ messages, tools: asFunctions(tools) })}\n`
}

function isSilent(message: DialogueMessage | DialogueReply): boolean {
  return message.role === 'assistant' && message.calls.length === 0 && !textOf(message.content)
}

function toMessages(message: DialogueMessage | DialogueReply): object[] {
  const text = textOf(message.content)

  if (message.role === 'user') {
    const images = imagesOf(message.content).map((image) => ({
      type: 'image_url',
      image_url: { url: dataUrl(image) },
    }))
    return [
      { role: 'user', content: images.length > 0 ? [{ type: 'text', text }, ...images] : text },
    ]
  }

  const calls = message.calls.map(({ id, name, arguments: given }) => ({
    id,
    type: 'function',
    function: { name, arguments: given || '{}' },
  }))
  const results = message.calls.flatMap(({ id, result }) =>
    result
      ? {
          role: 'tool',
          tool_call_id: id,
          content: withImageNotes(result.content),
          simulated: result.simulated,
        }
      : [],
  )

  return [
    {
      role: 'assistant',
      content: text || undefined,
      tool_calls: calls.length > 0 ? calls : undefined,
    },
    ...results,
  ]
}
