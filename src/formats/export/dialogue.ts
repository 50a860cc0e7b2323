import { apply } from '../../agent/fold'
import { initialState, type State } from '../../agent/state'
import { standardPlugins } from '../../debugger/standard-plugins'
import type { LogEvent } from '../../log/events'
import {
  type Content,
  callsOf,
  imagesOf,
  isEmpty,
  type Source,
  type ToolCall,
  textOf,
} from '../../log/message'
import type { Header, Model, Usage } from '../../log/request'
import { type Plan, planSlice } from '../../plugins/plan/state'
import { describeEvent } from '../../trace/describe'
import type { LogFile, SessionInfo } from '../log-file'

interface Timed {
  /** The user changed it, or wrote it in the model's or a tool's place. */
  isEdited?: boolean
  readonly began: number
  readonly time: number
}

export interface DialogueResult extends Timed {
  content: Content
  isError: boolean
}

export interface DialogueMessage extends Timed {
  readonly role: 'user'
  readonly source: Source
  content: Content
}

export interface DialogueReply extends Timed {
  readonly role: 'assistant'
  readonly config: Model
  readonly usage: Usage | undefined
  readonly isCutOff: boolean
  readonly node: string | undefined
  readonly step: number | undefined
  content: Content
  /** By call id. */
  readonly results: Map<string, DialogueResult>
}

export interface DialogueTurn {
  readonly began: number
  time: number
  messages: (DialogueMessage | DialogueReply)[]
  plan: Plan | undefined
  /** Why it did not complete. */
  ending: string | undefined
}

/** A session as its user sees it: with edits made, and with nothing that was deleted or replaced. */
export interface Dialogue extends Pick<Header, 'system' | 'tools' | 'config'> {
  readonly info: SessionInfo
  readonly name: string
  readonly turns: readonly DialogueTurn[]
  readonly usage: Usage
}

export function dialogueOf({ info, log }: LogFile): Dialogue {
  const reader = new Reader()
  for (const event of log.events) reader.add(event)

  const { header, config, usage } = reader.state
  return {
    system: config.system,
    tools: [],
    config: config.model,
    ...header,
    info,
    name: info.name || 'Untitled',
    turns: reader.turns,
    usage,
  }
}

export function callsWithResults({
  content,
  results,
}: DialogueReply): [ToolCall, DialogueResult | undefined][] {
  return callsOf(content).map((call) => [call, results.get(call.id)])
}

export function withImageNotes(content: Content): string {
  return [textOf(content), ...imagesOf(content).map(({ mediaType }) => `[An image, ${mediaType}]`)]
    .filter(Boolean)
    .join('\n')
}

class Reader {
  readonly state: State = initialState()
  readonly turns: DialogueTurn[] = []
  /** What each surface id stands for, and how to take it out. */
  readonly #placed = new Map<
    number,
    { held: { content: Content; isError?: boolean }; remove(): void }
  >()
  readonly #callTimes = new Map<string, number>()
  #reply: DialogueReply | undefined
  #sentAt = 0

  add(event: LogEvent): void {
    const { type, data, time } = event
    apply(this.state, event, standardPlugins)

    if (type === 'turn/start')
      this.turns.push({ began: time, time, messages: [], plan: undefined, ending: undefined })
    if (type === 'surface/replace' && event.input) this.#edit(event)
    const turn = this.turns.at(-1)
    if (!turn) return

    if (this.state.turn || type === 'turn/end')
      Object.assign(turn, { time, plan: planSlice.of(this.state).plan })
    if (type === 'turn/end' && data.reason.kind !== 'completed') turn.ending = describeEvent(event)
    if (type === 'request/start') this.#sentAt = time
    if (type === 'user/message')
      this.#say(turn, { role: 'user', ...data.message, began: time, time })
    if (type === 'assistant/message' && !isEmpty(data.message.content)) this.#answer(turn, event)
    if (type === 'tool/call') this.#callTimes.set(data.callId, time)
    if (type === 'tool/result') this.#settle(event)

    if (type === 'tool/edit' && this.#reply) {
      const edited = (block: Content[number]): Content[number] =>
        block.type === 'tool-call' && block.id === data.callId
          ? { ...block, arguments: data.arguments }
          : block
      Object.assign(this.#reply, { content: this.#reply.content.map(edited), isEdited: true })
    }
  }

  #answer(turn: DialogueTurn, { data, time, input }: LogEvent<'assistant/message'>): void {
    const { header, config } = this.state

    this.#reply = {
      role: 'assistant',
      content: data.message.content,
      usage: data.usage,
      isCutOff: data.finish === 'length',
      config: header?.config ?? config.model,
      node: this.state.turn?.scope.label,
      step: this.state.turn?.step?.number,
      isEdited: input,
      results: new Map(),
      began: input ? time : this.#sentAt,
      time,
    }
    this.#say(turn, this.#reply)
  }

  #say(turn: DialogueTurn, message: DialogueMessage | DialogueReply): void {
    turn.messages.push(message)
    this.#place(message, () => {
      turn.messages = turn.messages.filter((other) => other !== message)
    })
  }

  #settle({ data: { callId, content, isError }, time }: LogEvent<'tool/result'>): void {
    const results = this.#reply?.results
    const call = this.state.turn?.step?.calls.find(({ id }) => id === callId)
    const isEdited = call?.decision?.kind === 'answer' && !call.manual
    const outcome = { content, isError, isEdited, began: this.#callTimes.get(callId) ?? time, time }

    results?.set(callId, outcome)
    this.#place(outcome, () => results?.delete(callId))
  }

  #place(held: { content: Content }, remove: () => void): void {
    this.#placed.set(this.state.surface.nextId - 1, { held, remove })
  }

  #edit({ data: { first, last, messages } }: LogEvent<'surface/replace'>): void {
    for (const [id, { held, remove }] of this.#placed) {
      const message = messages.find((item) => item.id === id)?.message

      if (message)
        Object.assign(
          held,
          { content: message.content, isEdited: true },
          message.role === 'tool' && { isError: message.isError },
        )
      else if (id >= first && id <= last) remove()
    }
  }
}
