import { messageOf } from '../../lib/errors'
import { parseJson, stringifyJson, tryJson } from '../../lib/json'

const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumFractionDigits: 1 })

export function formatTokens(tokens: number): string {
  return compact.format(tokens).toLowerCase()
}

export function formatDuration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`
  return ms < 120_000 ? `${(ms / 1000).toFixed(1)} s` : `${(ms / 60_000).toFixed(1)} min`
}

export function toJson(value: unknown): string {
  return stringifyJson(value, 2) ?? ''
}

/** JSON text laid out for reading, if that changes only its spacing. A long decimal, say, would be rounded. */
export function indentJson(text: string): string {
  const indented = toJson(tryJson(text))
  return indented.replace(/\s/g, '') === text.replace(/\s/g, '') ? indented : text
}

/** The start of a text, on one line, for places that cut it off anyway. */
export function oneLine(text: string, length = 300): string {
  return text.slice(0, length).replace(/\s+/g, ' ').trim()
}

/** What was typed in a field, or nothing if it is empty. */
export function readJson(label: string, text: string): unknown {
  try {
    return text.trim() === '' ? undefined : parseJson(text)
  } catch (error) {
    throw new Error(`${label}: ${messageOf(error)}`)
  }
}

export function readNumber(text: string): number | undefined {
  return text.trim() === '' ? undefined : Number(text)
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
