/** The first and last `keep` characters of a longer text, with a line that says how much is left out. */
export function headAndTail(text: string, keep: number): string {
  if (text.length <= 2 * keep) return text

  const gap = `\n[${text.length - 2 * keep} characters pruned]\n`
  return `${text.slice(0, keep)}${gap}${text.slice(-keep)}`.toWellFormed()
}

/** The first `length` characters of a longer text, and an ellipsis. */
export function head(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length).toWellFormed()}…` : text
}

/** The start of a text, on one line, for places that cut it off anyway. */
export function oneLine(text: string, length = 300): string {
  return text.slice(0, length).replace(/\s+/g, ' ').trim()
}
