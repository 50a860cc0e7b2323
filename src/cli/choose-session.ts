import { attachOf } from '../debugger/imported'
import type { LogFile } from '../formats/log-file'
import { isSubAgent } from '../formats/sub-agents'
import { readSessions } from './read-sessions'
import { UsageError } from './usage-error'

const LISTED_SESSIONS = 20

/** Reads a log. With no id, it chooses the only session that is no sub-agent, and not one of side requests. */
export async function chooseSession(
  path: string,
  id: string | undefined,
): Promise<{ sessions: LogFile[]; chosen: LogFile }> {
  const sessions: LogFile[] = []
  for await (const file of readSessions(path)) sessions.push(file)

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
