import { defineSlice } from '../agent/slice'
import { batchOf, type Call, type State } from '../agent/state'
import { parseArguments } from '../lib/json'
import { textOf } from '../log/message'
import { totalTokens } from '../log/request'
import type { Stop } from './stops'

/** The variables of a condition. Each has a harmless value where it does not apply. */
export interface Facts {
  readonly stop: string
  readonly turn: number
  readonly step: number
  readonly node: string
  readonly promptTokens: number
  readonly tokens: number
  readonly reply: string
  readonly error: string
  readonly tool: string
  readonly args: unknown
  readonly result: string
  readonly isError: boolean
}

export const FACT_NAMES = [
  'stop',
  'turn',
  'step',
  'node',
  'promptTokens',
  'tokens',
  'reply',
  'error',
  'tool',
  'args',
  'result',
  'isError',
] as const satisfies (keyof Facts)[]

interface Recent {
  promptTokens: number
  reply: string
  error: string
  /** Of the last batch, by call id. */
  results: Map<string, Pick<Facts, 'result' | 'isError'>>
}

export const recentSlice = defineSlice<Recent>(
  () => ({ promptTokens: 0, reply: '', error: '', results: new Map() }),
  (recent, { type, data }) => {
    switch (type) {
      case 'step/start':
      case 'request/start':
        recent.reply = ''
        recent.error = ''
        break
      case 'assistant/message':
        recent.promptTokens = data.usage?.inputTokens ?? recent.promptTokens
        recent.reply = textOf(data.message.content)
        break
      case 'request/error':
        recent.error = data.error.message
        break
      case 'tool/call':
        recent.results.clear()
        break
      case 'tool/result':
        recent.results.set(data.callId, { result: textOf(data.content), isError: data.isError })
    }
  },
)

/** One set of facts for each call that the stop is about, or one with no call. */
export function factsAt(state: State, stop: Stop): Facts[] {
  const { promptTokens, reply, error, results } = recentSlice.of(state)
  const calls = callsAt(state, stop)

  return (calls.length > 0 ? calls : [undefined]).map((call) => ({
    stop: stop.name,
    turn: state.turns,
    step: state.turn?.steps ?? 0,
    node: state.turn?.scope.id ?? '',
    promptTokens,
    tokens: totalTokens(state.usage),
    reply,
    error,
    tool: call?.name ?? '',
    args: parseArguments(call?.arguments ?? '') ?? {},
    result: '',
    isError: false,
    ...(call && results.get(call.id)),
  }))
}

function callsAt(state: State, { name }: Stop): Call[] {
  if (name === 'before tool') return batchOf(state)

  const { results } = recentSlice.of(state)
  const calls = name === 'after tool' ? (state.turn?.step?.calls ?? []) : []
  return calls.filter(({ id }) => results.has(id))
}
