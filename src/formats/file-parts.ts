import { type Entry, Log } from '../log/log'
import type { BackupRecord } from './backup-file'
import type { LogFile, Prefix, SessionInfo } from './log-file'

/** The start of a session. Its events follow, in parts of the type `entries`. */
interface SessionPart {
  readonly type: 'session'
  readonly info: SessionInfo
  /** Its first events are those of an earlier session, and do not follow. `read` fetches them. */
  readonly base?: Prefix & { read?(): Promise<Log> }
}

export type ResultPart = Extract<BackupRecord, { type: 'backup/result' }> & {
  /** From a results file: it replaces a stored result that is outdated, or that the user has not graded and is an error or was not graded by this. */
  readonly replacesUnlessGradedBy?: string
}

/** A file that is being imported comes as a stream of these, so that it need not fit in memory. */
export type FilePart =
  | SessionPart
  | { readonly type: 'entries'; readonly entries: readonly Entry[] }
  | { readonly type: 'warning'; readonly text: string }
  | Exclude<BackupRecord, { type: 'backup/result' }>
  | ResultPart

export function* partsOf({ info, log }: LogFile): Generator<FilePart> {
  yield { type: 'session', info }
  yield { type: 'entries', entries: log.entries() }
}

/** The whole sessions in a file, one at a time. The starts of experiments are no sessions of the user's. */
export async function* sessionsOf(
  parts: AsyncIterable<FilePart>,
  onWarning: (text: string) => void,
): AsyncGenerator<LogFile> {
  const starts = new Set<string | undefined>()
  let session: LogFile | undefined

  for await (const part of parts) {
    if (part.type === 'warning') onWarning(part.text)
    if (part.type === 'backup/experiment') starts.add(part.start?.session)
    if (part.type === 'entries') for (const entry of part.entries) session?.log.add(entry)
    if (part.type !== 'session') continue

    if (session?.log.length) yield session
    const { info, base } = part
    session = starts.has(info.id) ? undefined : { info, log: (await base?.read?.()) ?? new Log() }
  }
  if (session?.log.length) yield session
}
