/**
 * A text as a search compares it: in one letter case, and with any white space as a space.
 * Its length stays the same, so a match in it has the same place in the original.
 */
export function foldCase(text: string): string {
  return text
    .replaceAll('İ', 'i')
    .toLowerCase()
    .replaceAll('ς', 'σ')
    .replace(/[^\S ]/g, ' ')
}
