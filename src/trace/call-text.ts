import { tryJson } from '../lib/json'
import { oneLine } from '../lib/shorten'
import { asText } from '../tools/output'

const PARSED_CHARS = 20_000
/** Enough for a list of objects in a field, such as the items of a plan. */
const GLANCE_DEPTH = 3

const LEADING_FOLDERS = /(?<=^|\s)\/(?:[^\s/]+\/){2,}(?=[^\s/]+\/[^\s/]+(?:\s|$))/g

/** What Codex puts before a command's output. */
const PREAMBLE =
  /^(?:Chunk ID:|Wall time:|Exit code:|Process exited) .*\n(?:.*\n){0,3}?Output:\n(?=\s*\S)/

/** Such as `TypeError: …`, `error[E0308]: …`, `fatal: …` or `FAILED tests/a.py`. */
const CAUSE = /^(?:[\w.]*(?:Error|Exception)|error(?:\[\w+\])?|fatal): .*|^FAIL(?:ED)? .*/m

/** A call's arguments on one line. The values alone read faster than JSON, but a flag needs its name. */
export function glance(text: string): string {
  const input = text.length < PARSED_CHARS ? tryJson(text) : undefined
  if (!(input instanceof Object)) return withShortPaths(oneLine(text))

  const fields = fieldsIn(input, 1)
  const values = fields.flatMap(([, value]) => (typeof value === 'boolean' ? [] : asText(value)))
  const flags = fields.flatMap(([name, value]) =>
    typeof value === 'boolean' ? `${name}: ${value}` : [],
  )
  return withShortPaths(oneLine([...values, ...flags].join(' · ')))
}

/** The fields of an object, with those of the objects and lists in it in their place. */
function fieldsIn(input: object, depth: number): [string, unknown][] {
  return Object.entries(input).flatMap(([name, value]): [string, unknown][] =>
    value instanceof Object && depth < GLANCE_DEPTH ? fieldsIn(value, depth + 1) : [[name, value]],
  )
}

/** A result on one line. A failed command's cause often comes after much else, and is given alone. */
export function glanceAtResult(text: string, isFailure: boolean): string {
  const output = outputIn(text)
  const cause = isFailure ? CAUSE.exec(output)?.[0] : undefined

  return withShortPaths(oneLine(cause ?? output))
}

/** How many lines of output a result has. */
export function linesOfResult(text: string): number {
  return outputIn(text).split('\n').length
}

function outputIn(text: string): string {
  return text.replace(PREAMBLE, '').trim()
}

/** Cuts each long absolute path down to its end, which is what tells it from others. */
export function withShortPaths(text: string): string {
  return text.replace(LEADING_FOLDERS, '…/')
}

/** A run's tools in order, such as `search ×3 → read`. */
export function formatCalls(calls: readonly string[]): string {
  const starts = [...calls.keys()].filter((place) => calls[place] !== calls[place - 1])
  const runs = starts.map((start, nth) => {
    const times = (starts[nth + 1] ?? calls.length) - start
    return times > 1 ? `${calls[start]} ×${times}` : calls[start]
  })
  return runs.join(' → ') || 'No tool'
}
