import { messageOf } from '../lib/errors'

/** A file that cannot be read. The message names the place and the cause. */
export class FileError extends Error {}

const MAX_FILE_BYTES = 400_000_000

export function checkFileSize(bytes: number, what = 'The file'): void {
  if (bytes <= MAX_FILE_BYTES) return
  throw new FileError(`${what} is over the limit of ${MAX_FILE_BYTES / 1e6} MB.`)
}

export function checkVersion(found: number, known: number): void {
  if (found <= known) return
  throw new FileError(
    `The file has format version ${found}, and this Stepwell reads up to ${known}. Update Stepwell.`,
  )
}

/** Says on which line of a file something went wrong. */
export function damagedAt(line: number, error: unknown): FileError {
  if (error instanceof FileError) return error

  return new FileError(`Line ${line} is damaged: ${messageOf(error)}.`)
}
