/** Digits, perhaps in groups of three, and up to two decimals. */
const FIGURE = /^(\d+|\d{1,3}(?:[., ]\d{3})+)(?:[.,](\d{1,2}))?$/

/** A pattern for a figure or a short word, which as plain text would be found inside others: 129 in 12900, "no" in "know". */
export function patternFor(text: string): string | undefined {
  if (/^[a-z]{1,3}$/i.test(text)) return `/\\b(${text})\\b/i`

  const [, whole, decimals = ''] = FIGURE.exec(text) ?? []
  if (!whole) return undefined

  const grouped = whole.replace(/\D/g, '').replace(/\B(?=(\d{3})+$)/g, '[,. ]?')
  const fraction = decimals.replace(/0+$/, '')
  const otherwise = grouped + (fraction ? `[.,]${fraction}0?` : '([.,]00?)?')

  return `(?<!\\d[.,])\\b(${text.replaceAll('.', '\\.')}|${otherwise})\\b(?![.,]\\d)`
}

/** The figure or word for which `patternFor` gave a pattern, if it did. */
export function wordIn(pattern: string): string | undefined {
  const text = /\\b\(([^|)]+)/.exec(pattern)?.[1]?.replaceAll('\\', '')
  return text && patternFor(text) === pattern ? text : undefined
}
