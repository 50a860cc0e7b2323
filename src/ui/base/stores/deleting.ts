import { count } from '../../../lib/numbers'
import type { SessionRecord } from '../../../worker/api'
import { showLatestBehindPage } from './navigation'
import { notify } from './notices'
import { removeDrafts, useScreen } from './screen'
import { showSession, useSession } from './session'
import { isBlank, nameOf, newBlankSession, openSession } from './sessions'
import { mayDiscard } from './unsaved'
import { worker } from './worker'

/** Deletes sessions, and offers one Undo for all of them. */
export async function deleteSessions(records: readonly SessionRecord[]): Promise<void> {
  const ids = records.map(({ id }) => id)
  const [first] = records
  if (!first || (ids.includes(useSession.getState().id) && !isOnPage() && !mayDiscard())) return

  const subAgents = await worker.remove(...ids)
  const restoreDrafts = removeDrafts([...ids, ...subAgents])
  const wasShown = [...ids, ...subAgents].includes(useSession.getState().id)
  const standIn = wasShown ? await showAnother() : undefined

  const undo = async (): Promise<void> => {
    await worker.restore(...ids)
    restoreDrafts()
    await showRestored(first.id, standIn)
  }
  const what = records.length > 1 ? count(records.length, 'session') : `“${nameOf(first)}”`
  const along = subAgents.length > 0 ? `, with ${count(subAgents.length, 'sub-agent')}` : ''
  notify({ text: `Deleted ${what}${along}.`, undo })
}

function isOnPage(): boolean {
  return useScreen.getState().page !== undefined
}

/**
 * A page that has taken the session's place stays, and leads back to the other session.
 * If none is left, a blank one is made, and its id is given.
 */
async function showAnother(): Promise<string | undefined> {
  const latest = await worker.latest()

  if (isOnPage()) await showLatestBehindPage()
  else await (latest ? openSession(latest, 'replace') : newBlankSession('replace'))
  return latest ? undefined : useSession.getState().id
}

/** The blank session that stood in for the deleted ones goes, unless the user has begun to use it. */
async function showRestored(id: string, standIn: string | undefined): Promise<void> {
  const isUnused = standIn === useSession.getState().id && isBlank()

  if (!isOnPage()) await openSession(id, isUnused ? 'replace' : 'push')
  else if (isUnused) await showSession(id)
  if (isUnused && useSession.getState().id !== standIn) await worker.remove(standIn)
}
