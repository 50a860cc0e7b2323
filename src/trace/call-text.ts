import { tryJson } from '../lib/json'
import { oneLine } from '../lib/shorten'
import { asText } from '../tools/output'

const LEADING_FOLDERS = /(?<=^|\s)\/(?:[^\s/]+\/){2,}(?=[^\s/]+\/[^\s/]+(?:\s|$))/g

/** What Codex puts before a command's output. */
const PREAMBLE =
  /^(?:Chunk ID:|Wall time:|Exit code:|Process exited) .*\n(?:.*\n){0,3}?Output:\n(?=\s*\S)/

/** Such as `TypeError: …`, `error[E0308]: …`, `fatal: …` or `FAILED tests/a.py`. */
const CAUSE = /^(?:[\w.]*(?:Error|Exception)|error(?:\[\w+\])?|fatal): .*|^FAIL(?:ED)? .*/m

/** A call's arguments on one line. The values alone read faster than JSON, but a flag needs its name. */
export function glance(text: string): string {
  const input = text.length < 2000 ? tryJson(text) : undefined
  if (!(input instanceof Object)) return withShortPaths(oneLine(text))

  const entries = Object.entries(input)
  const values = entries.flatMap(([, value]) => (typeof value === 'boolean' ? [] : asText(value)))
  const flags = entries.flatMap(([name, value]) =>
    typeof value === 'boolean' ? `${name}: ${value}` : [],
  )
  return withShortPaths(oneLine([...values, ...flags].join(' · ')))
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
