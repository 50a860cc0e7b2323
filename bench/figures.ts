import { execFile } from 'node:child_process'
import { promisify } from 'node:util'

export const node = (...args) => promisify(execFile)('node', args, { maxBuffer: 2 ** 30 })
export const stepwell = (...args) => node('dist/cli/main.js', ...args)

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1]

const round = (value) => value.toLocaleString('en', { maximumSignificantDigits: 3 })

/** One figure, or the median of several with their range. */
export function report(what, figures, unit = 'ms') {
  const values = [figures].flat()
  const range =
    values.length > 1 ? ` (${round(Math.min(...values))}–${round(Math.max(...values))})` : ''
  console.log(`${what}: ${round(median(values))}${range} ${unit}`)
}

export async function timed(work) {
  const began = performance.now()
  await work()
  return performance.now() - began
}
