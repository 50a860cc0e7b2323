import { FileError } from './file-error'

const NOT_UTF_8 =
  'The file is not UTF-8 text. If it was saved as Windows-1252 (ANSI) or UTF-16 (Unicode), save it again as UTF-8.'

const utf8 = new TextDecoder('utf-8', { fatal: true })

/** The text of a user's file, or of a part of one. Other bytes are refused, since a guess would garble them. */
export function decode(bytes: Uint8Array): string {
  if (isUnmarkedUtf16(bytes)) throw new FileError(NOT_UTF_8)

  try {
    return utf8.decode(bytes)
  } catch {
    throw new FileError(NOT_UTF_8)
  }
}

/** With no byte order mark, ASCII in UTF-16 is valid UTF-8 in which every other byte is zero. */
function isUnmarkedUtf16([a, b, c, d]: Uint8Array): boolean {
  return Boolean(a && c && b === 0 && d === 0) || Boolean(b && d && a === 0 && c === 0)
}

/** For JSON that may be cut short, even inside a character. Whole JSON ends in ASCII, so no more is lost than the cut has lost. */
export function decodeCut(bytes: Uint8Array): string {
  return decode(bytes.subarray(0, bytes.findLastIndex((byte) => byte < 0x80) + 1))
}

export async function textOfFile(file: Blob): Promise<string> {
  return decode(new Uint8Array(await file.arrayBuffer()))
}
