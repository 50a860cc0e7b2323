import { stripVTControlCharacters } from 'node:util'
import type { Agent } from '../agent/agent'
import { count } from '../lib/numbers'
import type { Draft, EventType, LogEvent } from '../log/events'
import { textOf } from '../log/message'
import { describeEvent } from '../trace/describe'

/** Shown as progress on a terminal. */
const PROGRESS: readonly EventType[] = ['plan/intro', 'plan/revise', 'tool/call', 'round/start']

/** Shown wherever standard error goes. */
const NOTICES: readonly EventType[] = [
  'request/retry',
  'approval/answer',
  'hook/console',
  'plan/stall',
  'plan/compress',
  'round/pause',
  'round/end',
]

/** What the debugger logs for a change to a message, a call, a result or the plan. */
const BY_HAND: readonly EventType[] = [
  'surface/replace',
  'step/edit',
  'assistant/message',
  'tool/edit',
  'tool/decision',
  'plan/revise',
]

/** A check can pass thanks to an edit, with the agent still at fault. */
export function warnOfEdits(inputs: readonly Draft[]): void {
  const { length } = inputs.filter(({ type }) => BY_HAND.includes(type))
  if (length > 0)
    print(
      process.stderr,
      `This uses ${count(length, 'edit')} made by hand, so it does not show what the agent does alone.`,
    )
}

/** Prints each turn's answer to standard output, and what happens on the way to standard error. */
export function report(agent: Agent): void {
  let seen = agent.log.events.length
  let answer = ''

  agent.subscribe(() => {
    const { events } = agent.log

    for (const event of events.slice(seen)) {
      if (event.type === 'turn/start') answer = ''
      if (event.type === 'assistant/message') answer = textOf(event.data.message.content)
      if (event.type === 'turn/end' && answer) print(process.stdout, answer)
      if (event.type === 'tool/output' && event.data.console)
        print(process.stderr, event.data.console.join('\n'))
      if (isWorthTelling(event)) print(process.stderr, describeEvent(event))
    }
    seen = events.length
  })
}

function isWorthTelling({ type, data }: LogEvent): boolean {
  if (type === 'turn/end') return data.reason.kind !== 'completed'
  if (type === 'hook/error')
    return (
      data.hook === 'agent/status' || data.hook === 'agent/inbox' || data.hook === 'session/event'
    )
  if (type === 'plan/decompose') return data.decision === 'fallback' || process.stderr.isTTY
  return NOTICES.includes(type) || (process.stderr.isTTY && PROGRESS.includes(type))
}

/** A model's text must not drive the user's terminal. */
export function print(stream: NodeJS.WriteStream, text: string): void {
  stream.write(`${stream.isTTY ? stripVTControlCharacters(text) : text}\n`)
}

/** Rewrites one line of a terminal. In a pipe it says nothing. */
export function showProgress(text: string): void {
  if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${text}`)
}
