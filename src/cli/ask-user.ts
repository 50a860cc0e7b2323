import { createInterface } from 'node:readline/promises'
import { stripVTControlCharacters } from 'node:util'
import type { Call } from '../agent/state'
import { failure, success } from '../agent/tool'
import type { Draft, ToolOutput } from '../log/events'

export interface AnswerOptions {
  readonly yes?: boolean
  readonly redact: (typed: ToolOutput) => Promise<ToolOutput>
}

/** Answers a call that waits for the user: at the terminal if there is one, and else by refusing. */
export async function answerWaitingCall(
  call: Call,
  { yes, redact }: AnswerOptions,
  signal: AbortSignal,
): Promise<Draft> {
  const { id: callId, name, decision } = call
  const shown = `${name} ${decision && 'arguments' in decision ? decision.arguments : ''}`

  if (decision?.kind === 'ask') {
    const approved = yes || (await confirm(`Run ${shown}?`, signal))
    return { type: 'approval/answer', data: { callId, approved } }
  }

  const typed = await ask(`Result of ${shown}: `, signal)
  const result =
    typed === undefined
      ? failure('This tool is answered by hand, and nobody is there.')
      : await redact(success(typed))
  return { type: 'tool/decision', data: { callId, decision: { kind: 'answer', ...result } } }
}

/** No, unless someone at a terminal says yes. */
export async function confirm(question: string, signal: AbortSignal): Promise<boolean> {
  return /^y(es)?$/i.test((await ask(`${question} [y/N] `, signal))?.trim() ?? '')
}

async function ask(question: string, signal: AbortSignal): Promise<string | undefined> {
  if (!process.stdin.isTTY || !process.stderr.isTTY) return undefined

  const terminal = createInterface({ input: process.stdin, output: process.stderr })
  terminal.once('SIGINT', () => process.emit('SIGINT'))

  return terminal
    .question(stripVTControlCharacters(question), { signal })
    .catch(() => undefined)
    .finally(() => terminal.close())
}
