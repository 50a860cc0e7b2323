import { unmatchedIn, withReplacements } from '../../attach/replace'
import type { RecordedText, Replacement } from '../../formats/experiment-file'
import { textChanges } from '../../lib/text-changes'
import { type Hunk, overlap, type Range, replacementFor } from './command-find'

/** Changes with less than this between them make one replacement. */
const GAP_CHARS = 24

/** Each replacement searches all texts. Where there would be many more than this, changes further apart are joined too. */
const MAX_REPLACEMENTS = 40

/**
 * The list that makes `text` of the recorded text at `place`, and of every other what `replace` makes
 * of it. Throws if there is none.
 */
export function withEdit(
  recorded: readonly RecordedText[],
  replace: readonly Replacement[],
  { place, text }: { readonly place: number; readonly text: string },
): Replacement[] {
  const edited = recorded.map((one) => withReplacements(one, replace)).with(place, text)
  // These may be meant for a prompt that was not recorded.
  const others = unmatchedIn(recorded, replace).flatMap((one) => unmatchedIn(recorded, [one]))

  return [...others, ...replacementsFor(recorded, edited)]
}

/** A replacement for each changed passage, which finds that passage and no other. Throws if a text cannot be told from another. */
export function replacementsFor(
  recorded: readonly RecordedText[],
  edited: readonly string[],
): Replacement[] {
  const texts = recorded.map(withSoundRanges)
  const replacements: Replacement[] = []

  for (const [place, original] of [...texts].entries()) {
    let current = original

    for (const hunk of hunksBetween(original, edited[place] ?? original.text)) {
      replacements.push(replacementFor(hunk, current, texts.toSpliced(place, 1)))
      current = withHunk(current, hunk)
      texts[place] = current
    }
  }
  return replacements
}

/** A file may have been edited by hand. */
function withSoundRanges({ varies = [], ...recorded }: RecordedText): RecordedText {
  const areSound = varies.every(
    ([from, to], place) =>
      (varies[place - 1]?.[1] ?? -1) < from && from < to && to <= recorded.text.length,
  )
  return areSound ? { ...recorded, varies } : recorded
}

/** Each is placed in the text as the ones before it have left it. One that touches a varying part takes all of it. */
function hunksBetween({ text: before, varies = [] }: RecordedText, after: string): Hunk[] {
  const passages: { old: Range; now: Range }[] = []
  const changes = before === after ? [] : textChanges(before, after)
  const spread = changes.length > MAX_REPLACEMENTS ? before.length / MAX_REPLACEMENTS : 0
  let shift = 0

  for (const change of changes) {
    const from = change.from - shift
    const to = from + change.removed.length
    const touched = varies.filter((part) => overlap(part, [from, to]))
    const [start, end] = [Math.min(from, ...touched.flat()), Math.max(to, ...touched.flat())]

    const last = passages.at(-1)
    const gap: Range = [last?.old[1] ?? -Infinity, start]
    const isClose = gap[1] - gap[0] < GAP_CHARS || start - (last?.old[0] ?? -Infinity) < spread
    const isNear = isClose && !varies.some((part) => overlap(part, gap))
    const joined = isNear || gap[1] < gap[0] ? passages.pop() : undefined

    passages.push({
      old: [joined?.old[0] ?? start, end],
      now: [joined?.now[0] ?? start + shift, change.to + end - to],
    })
    shift = change.to - to
  }

  return passages.map(({ old, now }) => ({
    from: now[0],
    to: now[0] + old[1] - old[0],
    text: after.slice(...now),
  }))
}

function withHunk({ text, varies = [], tool }: RecordedText, hunk: Hunk): RecordedText {
  const shift = hunk.text.length - (hunk.to - hunk.from)

  return {
    tool,
    text: text.slice(0, hunk.from) + hunk.text + text.slice(hunk.to),
    varies: varies
      .filter((part) => !overlap(part, [hunk.from, hunk.to]))
      .map(([from, to]) => (from < hunk.to ? [from, to] : [from + shift, to + shift])),
  }
}
