import { statSync } from 'node:fs'
import { basename, join } from 'node:path'
import { describeUnread, sourceOf } from '../debugger/imported'
import { FileError } from '../formats/file-error'
import { type FilePart, sessionsOf } from '../formats/file-parts'
import type { FolderFile } from '../formats/folder-file'
import { logsIn } from '../formats/import'
import { areTooMany, type ListedLog } from '../formats/import/list-logs'
import type { LogFile } from '../formats/log-file'
import { readFile, readFiles } from '../formats/read-file'
import { messageOf } from '../lib/errors'
import { count, formatBytes } from '../lib/numbers'
import { knownKeys } from './environment'
import { fileSource } from './files'
import { filesAround, filesIn } from './folders'
import { print, showProgress } from './printing'

/**
 * The sessions of a file or a folder, parents before their sub-agents. A file gets those beside it that
 * belong to it. What was left out or could not be read is told on standard error.
 */
export async function* readSessions(path: string): AsyncGenerator<LogFile> {
  try {
    for await (const session of sessionsOf(partsAt(path), warn)) {
      const unread = sourceOf(session.log)?.unread
      if (unread) warn(`“${keyless(session.info.name)}”: ${describeUnread(unread)}`)
      yield session
    }
    showProgress('')
  } catch (error) {
    showProgress('')
    throw new FileError(`${path}: ${messageOf(error)}`)
  }
}

function partsAt(path: string): AsyncGenerator<FilePart> {
  const onProgress = (share: number): void => showProgress(`Reading: ${Math.round(100 * share)}%`)
  const stats = statSync(path)

  if (stats.isDirectory()) return readFiles(wholeFolder(path), { onProgress })
  return stats.isFile()
    ? readFiles(filesAround(path), { log: basename(path), onProgress })
    : readFile(fileSource(path), onProgress)
}

/** The files of a folder that is small enough to import whole. The logs of any other are listed, to choose from. */
export function wholeFolder(path: string): FolderFile[] {
  const files = filesIn(path)
  const logs = logsIn(files)
  if (!areTooMany(logs)) return files

  // The newest comes last, next to the prompt.
  for (const log of logs.toReversed()) warn(describeLog(log, path))
  throw new FileError(
    `It holds ${count(logs.length, 'log')}, too much to read at once. Give the path of one of those above in its place.`,
  )
}

function describeLog({ path, title, changedAt = 0, size }: ListedLog, folder: string): string {
  // Swedish dates are in ISO order, and in local time.
  const date = new Date(changedAt).toLocaleString('sv', { dateStyle: 'short', timeStyle: 'short' })
  return `${date}  ${formatBytes(size).padStart(8)}  ${keyless(title)}\n  ${join(folder, path)}`
}

/** A title is the start of a prompt, and standard error may go to a build's log. */
function keyless(title = ''): string {
  return knownKeys().removeFromStart(title)
}

export function warn(text: string): void {
  showProgress('')
  print(process.stderr, text)
}
