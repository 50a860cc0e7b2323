import { toLog } from '../formats/import/to-log'
import { textContent } from '../log/message'
import { Trace } from '../trace/trace'

/** A step that calls one tool. `more` has its `usage`, `isError`, `modelMs`, `toolMs` and `idleMs`. */
export const called = (name, input, result, more = {}) => ({ name, input, result, ...more })

/** The trace of a run whose steps are given as `called(…)`, a user's text, or an item of a transcript. */
export function timedRun(steps, setup = { system: 'Be brief.', tools: [] }) {
  let time = 1_000_000

  const itemsOf = (step, place) => {
    if (typeof step === 'string') return [{ kind: 'user', content: textContent(step), time }]
    if (step.kind) return [{ ...step, time }]

    const { name, input, result, usage, isError, modelMs = 900, toolMs = 100, idleMs = 0 } = step
    const call = { type: 'tool-call', id: `c${place}`, name, arguments: JSON.stringify(input) }
    const began = time + idleMs
    time = began + modelMs + toolMs

    return [
      { kind: 'reply', content: [call], usage, began, time: began + modelMs },
      { kind: 'result', callId: call.id, content: textContent(result), isError, time },
    ]
  }

  const done = { kind: 'reply', content: textContent('Done.') }
  const items = [{ kind: 'setup', model: 'm', ...setup }, 'Go.', ...steps, done].flatMap(itemsOf)
  return new Trace(toLog({ items }, 'a test').log)
}
