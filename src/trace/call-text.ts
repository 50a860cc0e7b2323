import { tryJson } from '../lib/json'
import { oneLine } from '../lib/shorten'
import { asText } from '../tools/output'

/** A call's arguments on one line. The values alone read faster than JSON. */
export function glance(text: string): string {
  const input = text.length < 2000 ? tryJson(text) : undefined
  if (!(input instanceof Object)) return oneLine(text)

  return oneLine(Object.values(input).map(asText).join(' · '))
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
