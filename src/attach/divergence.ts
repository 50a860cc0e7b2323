import { head } from '../lib/shorten'
import type { LogEvent } from '../log/events'
import type { Log } from '../log/log'
import { textOf } from '../log/message'

const SHOWN = { before: 30, chars: 120 }

/** What is another at every run of the same agent in the same world. */
const VOLATILE = new RegExp(
  [
    // Dates, and times of day.
    /\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:[.,]\d+)?)?(?:Z|[+-]\d\d:?\d\d)?)?/,
    /\b\d\d?:\d\d:\d\d(?:\.\d+)?/,
    // Unix time, in seconds or finer.
    /\b1\d{9}(?:\d{3}){0,3}(?:\.\d+)?\b/,
    // Durations.
    /\b\d+(?:\.\d+)? ?(?:[mµn]?s|secs?|seconds?)\b/,
    // UUIDs, and other random ids: words of hexadecimal digits, and long ones of letters and digits.
    /\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b/,
    /(?<![a-z\d])(?=[a-z]*\d)(?=\d*[a-z])(?:(?:0x)?[\da-f]{6,}|[a-z\d]{12,})(?![a-z\d])/,
    /(?<=Chunk ID: )\w+/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gi',
)

/** What an agent sent between two replies. */
interface Sent {
  readonly messages: string[]
  /** By the id of the call. */
  readonly results: Map<string, string>
  readonly tools: Map<string, string>
}

function nothingSent(): Sent {
  return { messages: [], results: new Map(), tools: new Map() }
}

/** Adds an event to a list that has an item for each reply so far, and one for what is still unanswered. */
function note(sent: Sent[], { type, data }: LogEvent): void {
  const last = sent.at(-1)

  if (type === 'assistant/message') sent.push(nothingSent())
  if (type === 'tool/call') last?.tools.set(data.callId, data.name)
  if (type === 'tool/output') last?.results.set(data.callId, textOf(data.content))
  if (type === 'user/message' && data.message.source.kind === 'user')
    last?.messages.push(textOf(data.message.content))
}

/**
 * Checks that an agent sends what it sent in its recording, for as long as that answers it. If it does not,
 * the recorded replies are answers to another conversation, and what follows says nothing about this one.
 */
export class DivergenceWatch {
  readonly #recorded = [nothingSent()]
  readonly #sent = [nothingSent()]
  #read = 0

  constructor(recording: Log, length: number) {
    for (const event of recording.eventsIn(0, length)) note(this.#recorded, event)
  }

  /** Says how the request that the session is about to send differs from the recorded one, if it does. */
  check(log: Log): string | undefined {
    for (const event of log.eventsIn(this.#read, Infinity)) note(this.#sent, event)
    this.#read = log.length

    const step = this.#sent.length
    const [recorded, sent] = [this.#recorded[step - 1], this.#sent.at(-1)]
    const difference = recorded && sent && differenceOf(recorded, sent)

    return difference && `Your agent left the recording before step ${step}: ${difference}`
  }
}

function differenceOf(recorded: Sent, sent: Sent): string | undefined {
  for (const [id, then] of recorded.results) {
    const tool = recorded.tools.get(id) ?? 'a tool'
    const now = sent.results.get(id)
    if (now === undefined) return `it sent no result for its call of ${tool}.`

    const contrast = contrastOf(then, now)
    if (contrast) return `${tool} gave ${contrast}`
  }

  const contrast = contrastOf(recorded.messages.join('\n'), sent.messages.join('\n'))
  return contrast && `its message was ${contrast}`
}

/** Quotes two texts from just before where they part, unless they are alike. */
function contrastOf(then: string, now: string): string | undefined {
  const [old, fresh] = [steady(then), steady(now)]
  if (old === fresh) return undefined

  let parting = 0
  while (old[parting] === fresh[parting]) parting++

  const from = parting > SHOWN.chars - SHOWN.before ? parting - SHOWN.before : 0
  const quote = (text: string): string =>
    JSON.stringify((from > 0 ? '…' : '') + head(text.slice(from), SHOWN.chars).toWellFormed())

  return `${quote(fresh)}, where the recording has ${quote(old)}.`
}

function steady(text: string): string {
  return text.replace(VOLATILE, '*').replace(/\s+/g, ' ').trim()
}
