import { closeSync, openSync, readFileSync, readSync, statSync, writeFileSync } from 'node:fs'
import { resolve } from 'node:path'
import type { Agent } from '../agent/agent'
import { type ByteSource, blobSource } from '../formats/byte-source'
import { checkFileSize, FileError } from '../formats/file-error'
import { type SessionInfo, writeEntry, writeHeader } from '../formats/log-file'
import { messageOf } from '../lib/errors'

const WRITE_EVERY_MS = 50

/** Reads and parses a file, and puts its name on whatever goes wrong. */
export function readInput<T>(path: string, parse: (text: string) => T): T {
  return naming(path, () => {
    checkFileSize(statSync(path).size)
    return parse(new TextDecoder().decode(readFileSync(path)))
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

/** Writes the agent's log as it grows. The function returned writes the rest and closes the file. */
export function recordTo(path: string, info: SessionInfo, { log }: Agent): () => void {
  const file = naming(path, () => openSync(path, 'w'))
  let written = 0

  const write = (): void => {
    writeFileSync(file, log.entries(written).map(writeEntry).join(''))
    written = log.length
  }

  writeFileSync(file, writeHeader(info))
  const timer = setInterval(write, WRITE_EVERY_MS)

  return () => {
    clearInterval(timer)
    write()
    closeSync(file)
  }
}

/** Checks that a file can be written. The function returned adds to it, and its first call empties it. */
export function openOutput(
  path: string,
  inputs: readonly string[],
): (pieces: Iterable<string>) => void {
  if (inputs.some((input) => resolve(input) === resolve(path)))
    throw new FileError(`${path} is an input, and would be overwritten.`)
  naming(path, () => closeSync(openSync(path, 'a')))

  let file: number | undefined
  return (pieces) => {
    file ??= openSync(path, 'w')
    for (const piece of pieces) writeFileSync(file, piece)
  }
}

export function naming<T>(path: string, work: () => T): T {
  try {
    return work()
  } catch (error) {
    throw new FileError(`${path}: ${messageOf(error)}`)
  }
}
