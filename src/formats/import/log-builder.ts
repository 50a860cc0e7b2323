import { CUT_SHORT } from '../../debugger/imported'
import { type ChunkRun, pack, seqsOf } from '../../log/chunks'
import type { Draft, EndReason, EventData, LogEvent } from '../../log/events'
import type { Entry } from '../../log/log'
import {
  callsOf,
  type InputKind,
  isEmpty,
  type ToolCall,
  type UserMessage,
} from '../../log/message'
import type { Header } from '../../log/request'
import { AT_THE_END } from '../../log/surface'
import { type CallResult, type Item, type Reply, type UserItem, unread } from './transcript'

type Of<Kind extends Item['kind']> = Extract<Item, { kind: Kind }>

/** Writes the events that the loop would have logged, action by action, so that every stop can be forked. */
export class LogBuilder {
  readonly entries: Entry[] = []
  /** The surface ids of the messages that the model sees, and the id for each item's `ref`. */
  #surface: number[] = []
  readonly #idOf = new Map<unknown, number>()
  readonly #next = { seq: 2, message: 1, inbox: 1, turn: 1 }
  #from = 2
  #waiting: UserItem[] = []
  #header: Header | undefined
  #turn: { number: number; steps: number; isAnswered: boolean } | undefined
  #isInStep = false
  #isReady = false

  /** The first two seqs are kept for the agent and the summary, which are known only at the end. */
  constructor(
    private readonly format: string,
    public header: Header,
    private time: number,
  ) {}

  get length(): number {
    return this.#next.seq
  }

  addUserMessage(item: UserItem): void {
    this.#waiting.push(item)
  }

  input(draft: Draft, time?: number): void {
    this.#add(draft, time, { input: true })
  }

  /** Its time does not move the clock. A record can be written before the reply that it follows from, whose request would then take no time. */
  keep({ name, record, isUnread }: Of<'record'>): void {
    const data = isUnread ? { name, record, unread: true } : { name, record }
    this.input({ type: 'import/record', data })
  }

  /** The step stays open, for the reply or the failure. */
  request({ body }: Of<'request'>): void {
    this.#enter()
    this.#add({ type: 'import/request', data: { body } })
    this.#isReady = false
  }

  reply(reply: Reply, results: ReadonlyMap<ToolCall, CallResult>): void {
    const { content, usage, finish = 'stop', chunks = [] } = reply
    const calls = callsOf(content)
    const runs: ChunkRun[] = []
    this.#send(reply.began)

    for (const { chunk, time = this.time } of chunks) pack(runs, chunk, this.#next.seq++, time)
    for (const run of runs) this.entries.push(run)
    this.#end(
      'send',
      {
        type: 'assistant/message',
        data: { message: { content }, usage, finish, sourceEventSeqs: seqsOf(runs) },
      },
      reply.time,
    )
    if (!isEmpty(content)) this.#place(reply.ref)

    for (const call of calls) if (results.has(call)) this.#call(call, results.get(call))
    for (const call of calls) if (!results.has(call)) this.#call(call)

    this.#finishStep()
    if (this.#turn) this.#turn.isAnswered = calls.length === 0
  }

  fail({ message, began, time }: Of<'failure'>): void {
    this.#send(began)
    this.#end('send', { type: 'request/error', data: { error: { kind: 'server', message } } }, time)
  }

  replace(replacement: Of<'replace'>): void {
    const { reason, messages = [], time, ref, refs = [ref] } = replacement
    if (this.#waiting.length > 0) this.#enter()

    const [from, to] = this.#stretchOf(replacement)
    const isOpening = reason === 'supplied' && this.#surface.length === 0
    const { first, last } = isOpening
      ? AT_THE_END
      : { first: this.#surface[from], last: this.#surface[to] }
    if (first === undefined || last === undefined || (to < from && !isOpening)) {
      if (messages.length > 0) this.keep(unread('replacement with no place', messages, time))
      return
    }

    const data = { first, last, reason, messages: messages.map((message) => ({ message })) }
    const ids = messages.map(() => this.#next.message++)
    this.#add(
      { type: 'surface/replace', data },
      time,
      reason === 'rewind' || isOpening ? { input: true } : {},
    )
    this.#surface = [...this.#surface.slice(0, from), ...ids, ...this.#surface.slice(to + 1)]
    for (const [place, id] of ids.entries()) this.#idOf.set(refs[place], id)
  }

  /** With no reason given, a turn that still needs a reply stops just before that request. */
  endTurn(reason?: EndReason, time?: number): void {
    const needsReply =
      this.#waiting.length > 0 || this.#isInStep || this.#turn?.isAnswered === false
    if (this.#waiting.length > 0 || (needsReply && !reason && !this.#endsWithCall()))
      this.#prepare()
    if (reason?.kind === 'error' && !this.#turn) this.#beginEmptyTurn()

    this.#closeTurn(reason ?? (needsReply ? CUT_SHORT : { kind: 'completed' }), time)
  }

  /** A turn that failed before any message. */
  #beginEmptyTurn(): void {
    this.#turn = { number: this.#next.turn++, steps: 0, isAnswered: false }
    this.#add({ type: 'turn/start', data: { turn: this.#turn.number } })
    this.#end('claim', { type: 'inbox/claim', data: { ids: [], admitted: [] } })
  }

  /** The places on the surface of the first and the last message that are replaced. */
  #stretchOf({ first, last, removed }: Of<'replace'>): [number, number] {
    if (removed) {
      const ids = new Set(removed.map((ref) => this.#idOf.get(ref)))
      const isRemoved = (id: number): boolean => ids.has(id)
      return [this.#surface.findIndex(isRemoved), this.#surface.findLastIndex(isRemoved)]
    }

    const indexOf = (wanted: unknown): number => this.#surface.indexOf(this.#idOf.get(wanted) ?? -1)
    return [
      first === undefined ? 0 : indexOf(first),
      last === undefined ? this.#surface.length - 1 : indexOf(last),
    ]
  }

  #endsWithCall(): boolean {
    return (
      this.entries.findLast((entry) => /^tool\/|^request\/error/.test(entry.type))?.type !==
      'tool/result'
    )
  }

  #closeTurn(reason: EndReason, time?: number): void {
    if (!this.#turn) return

    this.#finishStep()
    if (reason.kind === 'completed') this.#end('stopping', { type: 'turn/stopping', data: {} })
    this.#end('close', { type: 'turn/end', data: { turn: this.#turn.number, reason } }, time)
    this.#turn = undefined
  }

  #enter(): void {
    const waiting = this.#waiting
    this.#waiting = []
    if (this.#isInStep && waiting.length === 0) return

    const opener = waiting.find(({ label }) => !label)
    if (opener && this.#turn?.isAnswered && !this.#isInStep) this.#closeTurn({ kind: 'completed' })

    const messages = waiting.map((item) =>
      this.#offer(
        item,
        item.label ? 'inject' : item === opener && !this.#turn ? 'followup' : 'steer',
      ),
    )
    const ids = messages.map(() => this.#next.inbox++)
    const turn = this.#turn ?? { number: this.#next.turn++, steps: 0, isAnswered: false }

    if (!this.#turn) this.#add({ type: 'turn/start', data: { turn: turn.number } })
    this.#turn = turn
    this.#end('claim', { type: 'inbox/claim', data: { ids, admitted: messages } })

    const opening: Draft[] = this.#isInStep
      ? []
      : [{ type: 'step/start', data: { turn: turn.number, step: ++turn.steps } }]
    this.#act('enter', [
      ...opening,
      ...messages.map((message): Draft => ({ type: 'user/message', data: { message } })),
    ])
    for (const { ref } of waiting) this.#place(ref)
    this.#isInStep = true
    this.#isReady = false
  }

  #offer({ content, label, time }: UserItem, via: InputKind): UserMessage {
    const message: UserMessage = {
      content,
      source: label ? { kind: 'plugin', plugin: this.format, label, via } : { kind: 'user', via },
    }
    this.input({ type: 'inbox/add', data: { kind: via, message } }, time)
    return message
  }

  #prepare(): void {
    this.#enter()
    if (this.#isReady) return

    const { header } = this
    if (header !== this.#header)
      this.#add({
        type: 'request/header',
        data: { ...header, reason: this.#header ? 'change' : 'initial' },
      })
    this.#header = header
    this.#end('prepare', { type: 'request/ready', data: {} })
    this.#isReady = true
  }

  /** The request gets no body hash, since this loop did not make the body. */
  #send(began: number | undefined): void {
    this.#prepare()
    this.#add({ type: 'request/start', data: { purpose: 'main', bodyHash: '' } }, began)
    this.#isReady = false
  }

  /** A call that the recording leaves unanswered gets no result. */
  #call({ id: callId, name, arguments: text }: ToolCall, result?: CallResult): void {
    this.#end(
      'announce',
      { type: 'tool/call', data: { callId, name, arguments: text } },
      result?.began,
    )
    if (!result) return

    const data: EventData['tool/result'] = {
      callId,
      content: result.content,
      isError: result.isError ?? false,
      ...(result.simulated && { simulated: true }),
    }
    this.#end('check', {
      type: 'tool/decision',
      data: { callId, decision: { kind: 'allow', arguments: text } },
    })
    this.#add({ type: 'tool/start', data: { callId } })
    const output = result.printed ? { ...data, console: [result.printed] } : data
    this.#add({ type: 'tool/output', data: output }, result.time)
    this.#end('run', { type: 'tool/result', data })
    this.#place(result.ref)
  }

  #finishStep(): void {
    if (this.#turn && this.#isInStep)
      this.#end('finish', {
        type: 'step/end',
        data: { turn: this.#turn.number, step: this.#turn.steps },
      })
    this.#isInStep = false
  }

  #place(ref: unknown): void {
    const id = this.#next.message++
    this.#surface.push(id)
    this.#idOf.set(ref, id)
  }

  #act(action: string, drafts: Draft[]): void {
    for (const draft of drafts) {
      if (draft === drafts.at(-1)) this.#end(action, draft)
      else this.#add(draft)
    }
  }

  #end(action: string, draft: Draft, time?: number): void {
    this.#add(draft, time, { end: { action, from: this.#from } })
    this.#from = this.length
  }

  /** Time never runs back, though the results of parallel calls come in any order. */
  #add(draft: Draft, time = this.time, marks: Pick<LogEvent, 'input' | 'end'> = {}): void {
    if (marks.input && this.#from === this.length) this.#from++
    this.time = Math.max(this.time, time)
    this.entries.push(Object.assign(draft, { seq: this.#next.seq++, time: this.time }, marks))
  }
}
