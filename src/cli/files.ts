import { closeSync, openSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { resolve } from 'node:path'
import type { Agent } from '../agent/agent'
import { checkFileSize, FileError } from '../formats/file-error'
import { type SessionInfo, writeEntry, writeHeader } from '../formats/log-file'
import { messageOf } from '../lib/errors'

const WRITE_EVERY_MS = 50

/** Reads and parses a file, and puts its name on whatever goes wrong. */
export function readBytes<T>(path: string, parse: (bytes: Uint8Array) => T): T {
  return naming(path, () => {
    checkFileSize(statSync(path).size)
    return parse(readFileSync(path))
  })
}

export function readInput<T>(path: string, parse: (text: string) => T): T {
  return readBytes(path, (bytes) => parse(new TextDecoder().decode(bytes)))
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

/** Checks that a file can be written, and leaves it as it is until the function returned is called. */
export function openOutput(
  path: string,
  inputs: readonly string[],
): (pieces: readonly string[]) => void {
  if (inputs.some((input) => resolve(input) === resolve(path)))
    throw new FileError(`${path} is an input, and would be overwritten.`)
  naming(path, () => closeSync(openSync(path, 'a')))

  return (pieces) => {
    const file = openSync(path, 'w')
    for (const piece of pieces) writeFileSync(file, piece)
    closeSync(file)
  }
}

export function naming<T>(path: string, work: () => T): T {
  try {
    return work()
  } catch (error) {
    throw new FileError(`${path}: ${messageOf(error)}`)
  }
}
