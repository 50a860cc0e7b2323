/** Whether every line of a text ends as on Windows. Where only some do, their returns are shown as characters. */
function hasWindowsEnds(text: string): boolean {
  return text.includes('\r\n') && !/(?<!\r)\n/.test(text)
}

/** A text as the editor holds it. */
export function toShown(text: string): string {
  return hasWindowsEnds(text) ? text.replaceAll('\r\n', '\n') : text
}

/** What the editor holds, with the line ends of the text that it was made from. */
export function fromShown(shown: string, original: string): string {
  return hasWindowsEnds(original) ? shown.replaceAll('\n', '\r\n') : shown
}
