import { textsIn } from '../../lib/json'

/** A model seldom says more words than these the same way twice. */
const LASTING_WORDS = 4
/** In a longer answer, no one figure is likely to be what is wrong. */
const SHORT_ANSWER_CHARS = 400
const LASTING_CHARS = 200

/** A figure that stands alone, so not the 7 of A-7. It may have thousands and decimals. */
const FIGURE = /(?<![\w.,/:-])\d+(?:[.,]\d+)*(?![\w/:-]|[.,]\d)/g
/** Scripts that put no spaces between words. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]{6}/u

const digitsOf = (figure: string): string => figure.replace(/\D/g, '')

/** Whether an argument is prose or code, which a rerun is likely to word differently. */
export function isFreeText(value: unknown): boolean {
  return textsIn(value).some(
    (text) => /\s/.test(text.trim()) || UNSPACED.test(text) || text.length > LASTING_CHARS,
  )
}

export function isEasilyReworded(text: string): boolean {
  return text.trim().split(/\s+/).length > LASTING_WORDS || UNSPACED.test(text)
}

/**
 * The part of an answer that a rerun which goes wrong in the same way would have too: all of a label
 * such as "positive", or the longest figure that the user did not give. Most answers have none.
 */
export function tellingText(answer: string, asked: string): string | undefined {
  const bare = answer.replace(/^[\s*_`"]+/, '').replace(/(?<![\s*_`".!])[\s*_`".!]+$/, '')
  if (bare !== '' && !/\s/.test(bare) && !isFreeText(bare)) return bare
  if (answer.length > SHORT_ANSWER_CHARS) return undefined

  const given = new Set(asked.match(FIGURE)?.map(digitsOf))
  const [longest] = (answer.match(FIGURE) ?? [])
    .filter((figure) => digitsOf(figure).length > 1 && !given.has(digitsOf(figure)))
    .toSorted((a, b) => digitsOf(b).length - digitsOf(a).length)

  return longest?.replace(/[.,]00$/, '')
}

/** Text that was selected in rendered Markdown, as the answer has it. Absent if it is not in the answer. */
export function asWritten(selected: string, answer: string): string | undefined {
  const text = selected.trim()
  if (text === '' || answer.includes(text)) return text || undefined

  const places = Array.from(answer.matchAll(/[^\s*_`]/g), ({ index }) => index)
  const wanted = text.replace(/[\s*_`]/g, '')
  const from = answer.replace(/[\s*_`]/g, '').indexOf(wanted)
  if (wanted === '' || from < 0) return undefined

  return answer.slice(places[from], (places[from + wanted.length - 1] ?? 0) + 1)
}
