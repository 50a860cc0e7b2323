import { count } from '../../../lib/numbers'
import type { SessionRecord } from '../../../worker/api'
import { showLatestBehindPage } from './navigation'
import { notify } from './notices'
import { useScreen } from './screen'
import { useSession } from './session'
import { nameOf, newBlankSession, openSession } from './sessions'
import { mayDiscard } from './unsaved'
import { worker } from './worker'

/** Deletes sessions, and offers one Undo for all of them. */
export async function deleteSessions(records: readonly SessionRecord[]): Promise<void> {
  const ids = records.map(({ id }) => id)
  const [first] = records
  if (!first || (ids.includes(useSession.getState().id) && !isOnPage() && !mayDiscard())) return

  const subAgents = await worker.remove(...ids)
  if ([...ids, ...subAgents].includes(useSession.getState().id)) await showAnother()

  const undo = async (): Promise<void> => {
    await worker.restore(...ids)
    if (!isOnPage()) await openSession(first.id)
  }
  const what = records.length > 1 ? count(records.length, 'session') : `“${nameOf(first)}”`
  const along = subAgents.length > 0 ? `, with ${count(subAgents.length, 'sub-agent')}` : ''
  notify({ text: `Deleted ${what}${along}.`, undo })
}

function isOnPage(): boolean {
  return useScreen.getState().page !== undefined
}

/** A page that has taken the session's place stays, and leads back to the other session. */
async function showAnother(): Promise<void> {
  if (isOnPage()) return showLatestBehindPage()

  const latest = await worker.latest()
  await (latest ? openSession(latest, 'replace') : newBlankSession('replace'))
}
