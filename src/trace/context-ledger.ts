import type { State } from '../agent/state'
import type { LogEvent } from '../log/events'
import type { Content, Message } from '../log/message'
import type { Header } from '../log/request'
import { IMAGE_CHARS } from '../plugins/compaction/size'
import type { RequestSpan } from './span'

/** What one attempt at a main request held. Sizes are in characters. */
export interface SentContext {
  readonly request: RequestSpan
  readonly header: Header
  readonly sizes: Readonly<Record<Message['role'], number>>
  /** Set if it lacks a message that the request before had: the event that did that, and the size of the messages before it. */
  readonly rewrite?: { readonly event: LogEvent<'surface/replace'>; readonly keptSize: number }
}

/** A message was in the contexts from the place `first` up to `end`. With no end, it is still sent. */
export interface Stay {
  readonly message: Message
  readonly size: number
  readonly first: number
  end?: number
}

/** Notes which messages each main request held, in space that is linear in the log. */
export class ContextLedger {
  readonly contexts: SentContext[] = []
  readonly stays: Stay[] = []

  /** Those of the last request, in its order. */
  #current: Stay[] = []
  #sizes = { user: 0, assistant: 0, tool: 0 }
  /** The last one since that request. */
  #replacement: LogEvent<'surface/replace'> | undefined

  /** `head` is the state after the event, and `request` the open step's. */
  add(event: LogEvent, head: State, request: RequestSpan | undefined): void {
    if (event.type === 'surface/replace') this.#replacement = event
    if (event.type !== 'request/start' || request?.start !== event || !head.header) return

    const { items } = head.surface
    const rewrite = this.#replacement && this.#rewrite(head, this.#replacement)
    for (const { message } of items.slice(this.#current.length))
      this.#current.push(this.#enter(message))

    this.contexts.push({ request, header: head.header, sizes: { ...this.#sizes }, rewrite })
    this.#replacement = undefined
  }

  #rewrite({ surface }: State, event: LogEvent<'surface/replace'>): SentContext['rewrite'] {
    const before = this.#current
    const kept = before.findIndex(({ message }, place) => message !== surface.items[place]?.message)
    if (kept < 0) return undefined

    const leaving = new Map(before.map((stay) => [stay.message, stay]))
    this.#current = surface.items.map(({ message }) => {
      const stay = leaving.get(message)
      leaving.delete(message)
      return stay ?? this.#enter(message)
    })

    for (const stay of leaving.values()) {
      stay.end = this.contexts.length
      this.#sizes[stay.message.role] -= stay.size
    }
    return { event, keptSize: before.slice(0, kept).reduce((sum, { size }) => sum + size, 0) }
  }

  #enter(message: Message): Stay {
    const stay = { message, size: lengthOf(message.content), first: this.contexts.length }

    this.stays.push(stay)
    this.#sizes[message.role] += stay.size
    return stay
  }
}

/** The characters that the model reads. Unlike the size of a body, that takes no time to find. */
export function lengthOf(content: Content): number {
  return content.reduce((sum, block) => {
    if (block.type === 'image') return sum + IMAGE_CHARS
    if (block.type === 'tool-call') return sum + block.name.length + block.arguments.length
    return sum + block.text.length
  }, 0)
}
