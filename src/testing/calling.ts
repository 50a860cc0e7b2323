import { toLog } from '../formats/import/to-log'
import { textContent } from '../log/message'
import { Trace } from '../trace/trace'

/**
 * The trace of an imported run with a step for each call, or for each list of calls, and then an answer.
 * A reply takes a second, and so does a call unless it has `ms`.
 */
export function traceOfCalls(steps, start = 1_000_000) {
  let time = start
  const items = [{ kind: 'user', content: textContent('Go.'), time }]

  for (const step of steps) {
    if (step.kind) {
      items.push({ ...step, time })
      continue
    }
    const calls = [step].flat().map((call, nth) => ({ id: `c${items.length}-${nth}`, ...call }))
    const content = calls.map(({ id, name, input = {} }) => ({
      type: 'tool-call',
      id,
      name,
      arguments: JSON.stringify(input),
    }))
    const began = time + 1000
    items.push({ kind: 'reply', content, began: time, time: began })

    for (const { id, result = 'ok', isError, ms = 1000 } of calls) {
      items.push({
        kind: 'result',
        callId: id,
        content: textContent(result),
        isError,
        began,
        time: began + ms,
      })
      time = Math.max(time, began + ms)
    }
  }
  items.push({ kind: 'reply', content: textContent('Done.'), began: time, time: time + 1000 })
  return new Trace(toLog({ items }, 'test').log)
}

/** A sub-agent that the call `callId` started, and that made these calls. */
export function subAgentOf(name, callId, steps, start = undefined) {
  return { id: `id of ${name}`, name, callId, trace: traceOfCalls(steps, start), subAgents: [] }
}
