import type { Replacement } from '../formats/experiment-file'

const WILDCARD = /(\{\{\d+\}\})/

/** A system prompt, or the description of `tool`. */
export interface Replaceable {
  readonly text: string
  readonly tool?: string | undefined
}

/** A stretch of a text that a replacement has found, and what takes its place. */
export interface Match {
  readonly from: number
  readonly to: number
  readonly text: string
}

/** What a replacement's `in` calls a text. */
export function scopeOf({ tool }: Replaceable): string {
  return tool === undefined ? 'system' : `tool:${tool}`
}

/** From left to right. None overlaps another. */
export function* matchesIn(target: Replaceable, replacement: Replacement): Generator<Match> {
  if (replacement.in !== undefined && replacement.in !== scopeOf(target)) return

  let match = nextMatch(target.text, 0, replacement)
  while (match) {
    yield match
    const isOver = match.to === match.from || match.to === target.text.length
    match = isOver ? undefined : nextMatch(target.text, match.to, replacement)
  }
}

/** A wildcard takes as little as it can. At the start or the end of `find`, it takes all up to that of the text. */
function nextMatch(text: string, start: number, replacement: Replacement): Match | undefined {
  const partsOf = (written: string): string[] =>
    replacement.wildcards ? written.split(WILDCARD) : [written]

  const [first = '', ...rest] = partsOf(replacement.find)
  const from = text.indexOf(first, start)
  if (from < 0 || (first === '' && start > 0)) return undefined

  const taken = new Map<string | undefined, string>()
  let to = from + first.length

  for (let place = 0; place < rest.length; place += 2) {
    const exact = rest[place + 1] ?? ''
    const found = exact === '' ? text.length : text.indexOf(exact, to)
    if (found < 0) return undefined

    taken.set(rest[place], text.slice(to, found))
    to = found + exact.length
  }

  const filled = partsOf(replacement.with).map((part) => taken.get(part) ?? part)
  return { from, to, text: filled.join('') }
}

/** Each replacement is made in what the one before it has left. `onMatch` hears of those that find something. */
export function withReplacements(
  target: Replaceable,
  replacements: readonly Replacement[],
  onMatch?: (replacement: Replacement) => void,
): string {
  let { text } = target

  for (const replacement of replacements) {
    let [changed, place] = ['', 0]

    for (const match of matchesIn({ ...target, text }, replacement)) {
      changed += text.slice(place, match.from) + match.text
      place = match.to
      onMatch?.(replacement)
    }
    text = changed + text.slice(place)
  }
  return text
}

/** The replacements that find nothing in any of these texts. */
export function unmatchedIn(
  targets: readonly Replaceable[],
  replacements: readonly Replacement[],
): Replacement[] {
  const unmatched = new Set(replacements)

  for (const target of targets)
    withReplacements(target, replacements, (one) => unmatched.delete(one))
  return [...unmatched]
}
