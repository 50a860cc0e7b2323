import type { Agent } from '../agent/agent'
import { count } from '../lib/numbers'
import type { EventType, LogEvent } from '../log/events'
import { describeEvent } from '../trace/describe'
import { answerSince } from '../trace/steps'
import { Trace } from '../trace/trace'
import { print } from './printing'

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

/** A check can pass thanks to an edit, with the agent still at fault. */
export function warnOfEdits(edits: number): void {
  if (edits > 0)
    print(
      process.stderr,
      `This uses ${count(edits, 'edit')} made by hand, so it does not show what the agent does alone.`,
    )
}

/** Prints each turn's answer to standard output, and what happens on the way to standard error. */
export function tellProgress(agent: Agent): void {
  let seen = agent.log.events.length
  const trace = new Trace(agent.log)

  agent.subscribe(() => {
    const { events } = agent.log

    for (const event of events.slice(seen)) {
      if (event.type === 'turn/end') printAnswer(trace)
      if (event.type === 'tool/output' && event.data.console)
        print(process.stderr, event.data.console.join('\n'))
      if (isWorthTelling(event)) print(process.stderr, describeEvent(event))
    }
    seen = events.length
  })
}

function printAnswer(trace: Trace): void {
  trace.update()

  const answer = answerSince(trace, trace.lastBefore(Infinity, 'turn')?.seq ?? 0)
  if (answer) print(process.stdout, answer)
}

function isWorthTelling({ type, data }: LogEvent): boolean {
  if (type === 'turn/end') return data.reason.kind !== 'completed'
  if (type === 'tool/result') return data.simulated === true
  if (type === 'hook/error')
    return (
      data.hook === 'agent/status' || data.hook === 'agent/inbox' || data.hook === 'session/event'
    )
  if (type === 'plan/decompose') return data.decision === 'fallback' || process.stderr.isTTY
  return NOTICES.includes(type) || (process.stderr.isTTY && PROGRESS.includes(type))
}
