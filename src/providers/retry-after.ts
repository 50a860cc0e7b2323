const UNIT_MS = new Map([
  ['ms', 1],
  ['millisecond', 1],
  ['s', 1000],
  ['sec', 1000],
  ['second', 1000],
  ['m', 60_000],
  ['min', 60_000],
  ['minute', 60_000],
  ['h', 3_600_000],
  ['hour', 3_600_000],
])

const UNITS = [...UNIT_MS.keys()].join('|')
const AMOUNT = String.raw`(\d{1,9}(?:\.\d+)?) ?(${UNITS})s?(?![a-z])`
/** As in "Please try again in 1m26.4s", "retry after 6 seconds" and Gemini's `"retryDelay": "9s"`. */
const WAIT = new RegExp(
  String.raw`(?:(?:try again|retry) (?:in|after) |retryDelay\\?":\s*\\?")((?:${AMOUNT} ?)+)`,
  'i',
)

/** How long a refusal says to wait. CORS hides most headers from a page, so the words count too. */
export function retryAfterMs(body: string, headers: Headers | undefined): number | undefined {
  const waits = [
    numberIn(headers?.get('retry-after-ms')),
    secondsOrDateIn(headers?.get('retry-after')),
    waitInWords(body),
  ]
  const ms = waits.find(Number.isFinite)

  return ms === undefined ? undefined : Math.max(0, Math.round(ms))
}

function numberIn(header: string | null | undefined): number {
  return header ? Number(header) : Number.NaN
}

function secondsOrDateIn(header: string | null | undefined): number {
  const seconds = numberIn(header)
  return Number.isNaN(seconds) ? Date.parse(header ?? '') - Date.now() : seconds * 1000
}

function waitInWords(body: string): number | undefined {
  const wait = WAIT.exec(body)?.[1]?.toLowerCase()
  if (!wait) return undefined

  return Array.from(wait.matchAll(new RegExp(AMOUNT, 'g'))).reduce(
    (ms, [, amount, unit = '']) => ms + Number(amount) * (UNIT_MS.get(unit) ?? 0),
    0,
  )
}
