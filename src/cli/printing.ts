import { stripVTControlCharacters } from 'node:util'

/** A model's text must not drive the user's terminal. */
export function print(stream: NodeJS.WriteStream, text: string): void {
  stream.write(`${stream.isTTY ? stripVTControlCharacters(text) : text}\n`)
}

/** Rewrites one line of a terminal. In a pipe it says nothing. */
export function showProgress(text: string): void {
  if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${text}`)
}

/** Spells out what a terminal would not show as it is, so that a file cannot hide a part of a text there. */
export function visible(text: string): string {
  return text.replace(
    /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu,
    (char) => `\\u{${char.codePointAt(0)?.toString(16)}}`,
  )
}
