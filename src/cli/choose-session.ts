import { KEY_REMOVED, type KnownKeys } from '../agent/known-keys'
import { attachOf } from '../debugger/imported'
import type { LogFile } from '../formats/log-file'
import { isSubAgent } from '../formats/sub-agents'
import { type Entry, Log } from '../log/log'
import { readSessions, warn } from './read-sessions'
import { UsageError } from './usage-error'

const LISTED_SESSIONS = 20

/**
 * Reads a log to be rerun, without the user's keys. With no id, it chooses the only session that is no
 * sub-agent, and not one of side requests.
 */
export async function chooseSession(
  path: string,
  id: string | undefined,
  keys: KnownKeys,
): Promise<{ sessions: LogFile[]; chosen: LogFile }> {
  const sessions: LogFile[] = []
  let heldKey = false

  for await (const { info, log } of readSessions(path)) {
    const name = info.name && keys.removeFromStart(info.name)
    const keyless = withoutKeys(log, keys)

    heldKey ||= keyless !== log
    sessions.push({ info: { ...info, name }, log: keyless })
  }
  if (heldKey) warn(KEY_REMOVED)

  const infos = sessions.map(({ info }) => info)
  const [only, second] = sessions.filter(({ info, log }) =>
    id === undefined ? !isSubAgent(info) && !attachOf(log)?.isSide : info.id === id,
  )
  if (only && !second) return { sessions, chosen: only }

  const problem = id === undefined ? 'The log has several sessions' : `The log has no session ${id}`
  const listed = infos.slice(0, LISTED_SESSIONS).map((info) => `  ${info.id}  ${info.name ?? ''}`)
  const rest = infos.length > listed.length ? [`  and ${infos.length - listed.length} more`] : []
  throw new UsageError([`${problem}. Pick one with --session:`, ...listed, ...rest].join('\n'))
}

/** A log that holds no key is given back itself. */
function withoutKeys(log: Log, keys: KnownKeys): Log {
  const given = log.entries()
  const entries = keys.removeFrom(given)
  const streamed = entries
    .flatMap((entry) => (entry.type === 'assistant/chunks' ? entry.texts : []))
    .join('')

  if (keys.removeFrom(streamed) !== streamed) return new Log(entries.map(withoutChunkTexts))
  return entries === given ? log : new Log(entries)
}

/** A key can be split across chunks. The whole reply follows them. */
function withoutChunkTexts(entry: Entry): Entry {
  return entry.type === 'assistant/chunks' ? { ...entry, texts: entry.texts.map(() => '') } : entry
}
