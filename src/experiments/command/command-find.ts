import { matchesIn, scopeOf } from '../../attach/replace'
import type { RecordedText, Replacement } from '../../formats/experiment-file'

/** A shorter `find` might also turn up in a case's value, or in a prompt that was not recorded. */
const FIND_CHARS = { wanted: 16, least: 6 }

const IN_WORD = /^([\p{sc=Latin}\d]{2}|[\u{10000}-\u{10ffff}])$/u
const SENTENCE_END = /\n|[.!?] $/
const WILDCARD_NUMBER = /(?<=\{\{)\d{1,6}(?=\}\})/g

export type Range = readonly [from: number, to: number]

/** A stretch of a text, and what is to stand in its place. */
export interface Hunk {
  readonly from: number
  readonly to: number
  readonly text: string
}

export function overlap(a: Range, b: Range): boolean {
  return a[0] < b[1] && b[0] < a[1]
}

/** The replacement that makes this change, and finds nothing else in any of the texts. Throws if there is none. */
export function replacementFor(
  hunk: Hunk,
  target: RecordedText,
  others: readonly RecordedText[],
): Replacement {
  for (const { replacement, range } of candidatesFor(hunk, target)) {
    const [own, second] = matchesIn(target, replacement)
    const wanted = target.text.slice(range[0], hunk.from) + hunk.text
    const isExact =
      own?.from === range[0] &&
      own.to === range[1] &&
      own.text === wanted + target.text.slice(hunk.to, range[1])

    if (isExact && !second && others.every((other) => matchesIn(other, replacement).next().done))
      return replacement
  }

  throw new Error(
    'Another prompt of the command has all of this text too, so it cannot be changed alone. To change both, choose Show as a list.',
  )
}

/** The plainest come first: exact text, then exact text in one place only, and then text with wildcards. */
function* candidatesFor(
  hunk: Hunk,
  target: RecordedText,
): Generator<{ replacement: Replacement; range: Range }> {
  const { text, varies = [] } = target
  const whole: Range = [0, text.length]
  const steady: Range = [
    varies.findLast(([, to]) => to <= hunk.from)?.[1] ?? 0,
    varies.find(([from]) => from >= hunk.to)?.[0] ?? text.length,
  ]
  const varying = reachingEnds(target, hunk)
  const tries = [
    { limits: [sentenceAround(text, hunk, steady), steady], parts: varying },
    { limits: [whole], parts: varying },
    { limits: [whole], parts: text === '' ? [whole] : [] },
  ]

  for (const { limits, parts } of tries)
    for (const scope of [{}, { in: scopeOf(target) }])
      for (const range of limits.flatMap((within) => rangesAround(text, hunk, within))) {
        const replacement = written(text, hunk, range, parts)
        if (replacement) yield { replacement: { ...replacement, ...scope }, range }
      }
}

function sentenceAround(text: string, hunk: Hunk, [least, most]: Range): Range {
  const endsSentence = (place: number): boolean =>
    text[place - 1] === '\n' || SENTENCE_END.test(text.slice(Math.max(0, place - 2), place))
  let { from, to } = hunk

  while (from > least && !endsSentence(from)) from--
  while (to < most && text[to] !== '\n' && !endsSentence(to + 1)) to++
  return [from, to]
}

/** Ever wider, in whole words. The last is `limits` itself. */
function rangesAround(text: string, hunk: Hunk, limits: Range): Range[] {
  const splitsWord = (place: number): boolean => IN_WORD.test(text.slice(place - 1, place + 1))
  const ranges: Range[] = []

  for (let reach = 0; ; reach = Math.max(4, 2 * reach)) {
    let from = Math.max(limits[0], hunk.from - reach)
    let to = Math.min(limits[1], hunk.to + reach)
    while (from > limits[0] && splitsWord(from)) from--
    while (to < limits[1] && splitsWord(to)) to++

    if (from === limits[0] && to === limits[1]) return [...ranges, limits]
    if (to - from >= FIND_CHARS.wanted) ranges.push([from, to])
  }
}

/**
 * A full stop or a quote is no sure sign of where a varying part ends. So one that has no more behind
 * it goes on to the end of the text, unless the change is to just those characters.
 */
function reachingEnds({ text, varies = [] }: RecordedText, hunk: Hunk): Range[] {
  const changed: Range = [hunk.from, hunk.to]

  const reach = (part: Range, wider: Range): Range => {
    const isBare = wider[1] - wider[0] - (part[1] - part[0]) < FIND_CHARS.least
    return isBare && (overlap(part, changed) || !overlap(wider, changed)) ? wider : part
  }
  return varies
    .map((part, place) => (place === 0 ? reach(part, [0, part[1]]) : part))
    .map((part, place) =>
      place === varies.length - 1 ? reach(part, [part[0], text.length]) : part,
    )
}

/** The replacement that finds `range`, with a wildcard for each varying part in it. Absent if too little marks its ends. */
function written(
  text: string,
  hunk: Hunk,
  range: Range,
  varying: readonly Range[],
): Replacement | undefined {
  const parts = text === '' ? varying : varying.filter((part) => overlap(part, range))
  const opening = text.slice(range[0], Math.max(range[0], parts[0]?.[0] ?? range[1]))
  const closing = text.slice(parts.at(-1)?.[1] ?? range[0], range[1])
  const isMarked = (exact: string, isAtEdge: boolean): boolean =>
    isAtEdge || exact.trim().length >= FIND_CHARS.least

  if (!isMarked(opening, range[0] === 0) || !isMarked(closing, range[1] === text.length))
    return undefined

  // The new text may have such a mark of its own, which must stay as it is.
  const first = 1 + Math.max(0, ...(hunk.text.match(WILDCARD_NUMBER) ?? []).map(Number))

  const marked = (from: number, to: number): string => {
    let [joined, place] = ['', from]

    for (const [nth, part] of parts.entries()) {
      if (part[0] < from || part[1] > to) continue
      joined += `${text.slice(place, part[0])}{{${first + nth}}}`
      place = part[1]
    }
    return joined + text.slice(place, to)
  }

  const find = marked(...range)
  const around = text === '' ? [] : [marked(range[0], hunk.from), marked(hunk.to, range[1])]
  if (find === '') return undefined

  return {
    find,
    with: [around[0], hunk.text, around[1]].join(''),
    ...(parts.length > 0 && { wildcards: true }),
  }
}
