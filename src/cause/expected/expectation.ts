import * as z from 'zod'
import { signatureOf } from '../../agent/tool'
import { fieldsOf, parseArguments, stringifyJson } from '../../lib/json'
import { oneLine } from '../../lib/shorten'
import type { ToolCall } from '../../log/message'
import { callsBefore, type Marking } from './marking'
import { asWritten, isFreeText, tellingText } from './wording'

const QUOTED_CHARS = 600

const CALL_CHOICES = ['not-arguments', 'other-arguments', 'not-tool', 'other-tool'] as const
const REPLY_CHOICES = ['not-say', 'say', 'call-tool', 'judge'] as const

/** What should have happened, as one plain choice. It keeps the fields of the others, so that a change of choice loses nothing. */
export const expectationSchema = z.object({
  choice: z.enum([...CALL_CHOICES, ...REPLY_CHOICES]),
  /** The call that it is about, by its place among the marked ones. */
  call: z.int(),
  /** The names of the arguments that matter. */
  ticked: z.array(z.string()),
  /** The arguments that were given another value, as typed. */
  values: z.array(z.tuple([z.string(), z.string()])),
  tool: z.string(),
  unwanted: z.string(),
  wanted: z.string(),
  rubric: z.string(),
})

export type Expectation = z.infer<typeof expectationSchema>
export type Choice = Expectation['choice']

export function argumentsIn(call: ToolCall | undefined): [name: string, value: unknown][] {
  return Object.entries(fieldsOf(call && parseArguments(call.arguments)))
}

export function isAboutCall(choice: Choice): boolean {
  return CALL_CHOICES.some((one) => one === choice)
}

/** The choices that fit a marked call or reply. */
export function choicesFor({ calls, place }: Marking, { call }: Expectation): Choice[] {
  const hasArguments = argumentsIn(calls[call]).length > 0
  const ofCall = CALL_CHOICES.filter((choice) => hasArguments || choice.endsWith('-tool'))
  if (calls.length === 0) return [...REPLY_CHOICES]
  if (place.callId !== undefined) return ofCall

  return [...ofCall, ...REPLY_CHOICES]
}

/** One that the run fails, and that a rerun would fail too if it went wrong in other words. */
export function firstExpectation(marking: Marking, selected = ''): Expectation {
  const { answer, asked, calls, place, hasJudge } = marking
  const chosen = place.callId === undefined ? asWritten(selected, answer.text) : undefined
  const telling = chosen ?? tellingText(answer.text, asked)
  const quote = oneLine(chosen ?? answer.text, QUOTED_CHARS)

  const ofReply: Expectation = {
    choice: telling || !hasJudge ? 'not-say' : 'judge',
    ...{ call: 0, ticked: [], values: [], tool: '', wanted: '' },
    unwanted: telling ?? (hasJudge ? '' : firstLine(answer.text)),
    rubric: quote && `The answer does not say this, in these or other words: “${quote}”`,
  }
  if (calls.length === 0) return quote === '' ? { ...ofReply, choice: 'say' } : ofReply

  const ofCall = { ...ofReply, ...forCall(marking, 0) }
  return chosen ? { ...ofCall, choice: 'not-say' } : ofCall
}

function firstLine(text: string): string {
  return /\S.{0,79}/u.exec(text)?.[0].trim() ?? ''
}

/** How an expectation starts for one of the marked calls. */
export function forCall(
  marking: Marking,
  place: number,
): Pick<Expectation, 'choice' | 'call' | 'ticked' | 'values'> {
  const call = marking.calls[place]
  const given = argumentsIn(call)
  const lasting = given.filter(([, value]) => !isFreeText(value))
  const shortest = given.toSorted(([, a], [, b]) => lengthOf(a) - lengthOf(b)).slice(0, 1)

  const earlier = callsBefore(marking, call).filter(({ name }) => name === call?.name)
  const isRepeat =
    call && earlier.length > 0 && earlier.every((one) => signatureOf(one) === signatureOf(call))
  const isOnlyUse = marking.made.filter(({ name }) => name === call?.name).length <= 1
  const isAboutTool = given.length === 0 || isRepeat || (lasting.length === 0 && isOnlyUse)

  return {
    choice: isAboutTool ? 'not-tool' : 'not-arguments',
    call: place,
    ticked: (lasting.length > 0 ? lasting : shortest).map(([name]) => name),
    values: [],
  }
}

function lengthOf(value: unknown): number {
  return stringifyJson(value).length
}
