import type { EventData } from './events'
import { callsOf, type Message, textContent } from './message'

export interface SurfaceItem {
  readonly id: number
  readonly message: Message
}

/** The ordered messages that the model sees. Ids count up from 1, in order of arrival. */
export interface Surface {
  items: SurfaceItem[]
  nextId: number
  /** Advances with each replacement. */
  generation: number
}

export function emptySurface(): Surface {
  return { items: [], nextId: 1, generation: 0 }
}

export function appendMessage(surface: Surface, message: Message): void {
  surface.items.push({ id: surface.nextId++, message })
}

export function replaceRange(surface: Surface, range: EventData['surface/replace']): void {
  const { items } = surface
  const first = items.findIndex(({ id }) => id === range.first)
  const last = items.findIndex(({ id }) => id === range.last)
  if (first < 0 || last < first) return

  const added = range.messages.map(({ id, message }) => ({ id: id ?? surface.nextId++, message }))
  surface.items = items.slice(0, first).concat(added, items.slice(last + 1))
  surface.generation++
}

/**
 * Providers refuse a call that its result does not follow, and a result with no call. The loop
 * leaves neither, but a deleted message or a log changed by hand can.
 */
export function pairCalls(messages: readonly Message[]): Message[] {
  const paired: Message[] = []
  let open: string[] = []

  const answerOpenCalls = (): void => {
    for (const callId of open) {
      paired.push({ role: 'tool', callId, content: textContent('No result.'), isError: true })
    }
  }

  for (const message of messages) {
    if (message.role !== 'tool') {
      answerOpenCalls()
      open = callsOf(message.content).map((call) => call.id)
      paired.push(message)
    } else if (open.includes(message.callId)) {
      open = open.filter((id) => id !== message.callId)
      paired.push(message)
    }
  }
  answerOpenCalls()
  return paired
}
