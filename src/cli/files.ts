import { openSync, readFileSync, readSync, statSync } from 'node:fs'
import { type ByteSource, blobSource } from '../formats/byte-source'
import { decode } from '../formats/decode'
import { checkFileSize, FileError } from '../formats/file-error'
import { messageOf } from '../lib/errors'

/** Reads and parses a file, and puts its name on whatever goes wrong. */
export function readInput<T>(path: string, parse: (text: string) => T, toText = decode): T {
  return naming(path, () => {
    checkFileSize(statSync(path).size)
    return parse(toText(readFileSync(path)))
  })
}

/** A pipe cannot be read by ranges, so it is read whole. */
export function fileSource(path: string): ByteSource {
  const stats = statSync(path)
  if (!stats.isFile()) return blobSource(new Blob([readFileSync(path)]))

  const file = openSync(path, 'r')
  return {
    size: stats.size,
    async read(start, end) {
      const bytes = Buffer.allocUnsafe(end - start)
      return bytes.subarray(0, readSync(file, bytes, { position: start }))
    },
  }
}

export function naming<T>(path: string, work: () => T): T {
  try {
    return work()
  } catch (error) {
    throw new FileError(`${path}: ${messageOf(error)}`)
  }
}
