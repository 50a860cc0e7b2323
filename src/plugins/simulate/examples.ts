import { signatureOf } from '../../agent/tool'
import { headAndTail } from '../../lib/shorten'
import type { LogEvent, PastCall } from '../../log/events'
import { textContent, textOf } from '../../log/message'
import { pastCallsIn } from './past-calls'

/** In characters. With these, the calls in one request come to about 6,000 tokens at most. */
const RECORDED_CHARS = 16_000
const EARLIER_CHARS = 8_000
const RESULT_CHARS = 4_000
const ARGUMENT_CHARS = 1_000

const MAX_RECORDED = 8
const MAX_EARLIER = 12

type Asked = Omit<PastCall, 'output'>

/** A past call as the simulator is shown it. */
export interface Example {
  readonly tool: string
  readonly arguments: string
  readonly result: string
  readonly isError?: true
  readonly simulated?: true
}

/** Real results of the call's own tool, the most alike first. */
export function recordedExamples(call: Asked, known: readonly PastCall[]): Example[] {
  const real = known.filter(({ name, output }) => name === call.name && !output.simulated)
  const distinct = new Map(
    real.map((past) => [`${signatureOf(past)} ${textOf(past.output.content)}`, past]),
  )
  const ranked = mostAlikeFirst(call, [...distinct.values()], (past) => past.arguments)

  return fitting(ranked.slice(0, MAX_RECORDED).map(toExample), RECORDED_CHARS)
}

/** The examples among events that a log leaves out, cut to the size at which they are shown. */
export function laterExamples(call: Asked, events: readonly LogEvent[]): PastCall[] {
  const { own, recorded } = pastCallsIn(events)

  return recordedExamples(call, [...own, ...recorded]).map((example) => ({
    name: example.tool,
    arguments: example.arguments,
    output: { content: textContent(example.result), isError: example.isError === true },
  }))
}

/** The session's calls, of any tool, that the result is most likely to have to agree with. They keep their order. */
export function earlierExamples(call: Asked, own: readonly PastCall[]): Example[] {
  const examples = own.map(toExample)
  const ranked = mostAlikeFirst(
    call,
    examples.toReversed(),
    ({ arguments: given, result }) => `${given} ${result}`,
  )
  const chosen = new Set(fitting(ranked.slice(0, MAX_EARLIER), EARLIER_CHARS))

  return examples.filter((example) => chosen.has(example))
}

function toExample({ name, arguments: given, output }: PastCall): Example {
  return {
    tool: name,
    arguments: headAndTail(given, ARGUMENT_CHARS / 2),
    result: headAndTail(textOf(output.content), RESULT_CHARS / 2),
    ...(output.isError && { isError: true }),
    ...(output.simulated && { simulated: true }),
  }
}

function wordsOf(text: string): Set<string> {
  return new Set(text.toLowerCase().match(/[\p{L}\p{N}]+/gu))
}

/** By the words that each has of the call's arguments. A word counts for less the more of them have it. */
function mostAlikeFirst<T>(call: Asked, items: readonly T[], textIn: (item: T) => string): T[] {
  const wanted = wordsOf(call.arguments)
  const users = new Map<string, number>()

  const sharing = items.map((item) => {
    const shared = [...wordsOf(textIn(item))].filter((word) => wanted.has(word))
    for (const word of shared) users.set(word, (users.get(word) ?? 0) + 1)
    return { item, shared }
  })

  return sharing
    .map(({ item, shared }) => ({
      item,
      score: shared.reduce((sum, word) => sum + 1 / (users.get(word) ?? 1), 0),
    }))
    .sort((a, b) => b.score - a.score)
    .map(({ item }) => item)
}

function fitting(examples: readonly Example[], maxChars: number): Example[] {
  let room = maxChars

  return examples.filter(({ arguments: given, result }) => {
    const size = given.length + result.length
    if (size > room) return false

    room -= size
    return true
  })
}
