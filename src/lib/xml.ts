/** Text that is safe in XML, in an element or an attribute. What XML cannot hold at all is dropped. */
export function escapeXml(text: string): string {
  return text
    .toWellFormed()
    .replace(/(?![\t\n\r])[\p{Cc}\uFFFE\uFFFF]/gu, '')
    .replace(/[<>&"']/g, (char) => `&#${char.charCodeAt(0)};`)
}
