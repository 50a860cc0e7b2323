import { starterAgent } from '../../../formats/agent-file'
import { messageOf } from '../../../lib/errors'
import { admit } from './admit'
import { moveCursor } from './cursor'
import { loadExample, runExample } from './examples'
import { dismissError, notify } from './notices'
import { hrefOf, type Route, readRoute, writeRoute } from './route'
import { closeDialog, type Page, useScreen } from './screen'
import { showSession, useSession } from './session'
import { newSession, openSession } from './sessions'
import { leaveField, mayDiscard } from './unsaved'
import { worker } from './worker'

/** Shows what the URL names. If that fails, says why and shows something else. */
export async function followRoute(): Promise<void> {
  leaveField()

  // A dialog edits the session behind it, so the dialog closes when the session changes.
  const { id, view } = useSession.getState()
  const { page } = useScreen.getState()
  if (!mayDiscard('route')) {
    const at = view.at === Infinity ? undefined : view.at
    return writeRoute(page ?? { session: id, at }, 'push')
  }
  closeDialog()
  dismissError()

  try {
    await showRoute()
  } catch (error) {
    notify({ tone: 'error', text: messageOf(error) })
    await (id ? openSession(id, 'replace') : newSession('replace'))
  }
}

async function showRoute(): Promise<void> {
  const route = readRoute()
  const { session, at = Infinity, example, open, attach } = route
  const page = pageOf(route)
  useScreen.setState({ page })

  if (page) {
    // An address holds a token, which the browser's history should not keep.
    writeRoute(page, 'replace')
    if (!useSession.getState().id) await showLatestBehindPage()
    if (attach) await (await import('./attach')).openAddress(attach)
    return
  }

  if (open) await importServed(open)
  if (open && useSession.getState().id) return
  if (example) return runExample(await loadExample(example), 'replace')
  if (session === useSession.getState().id) return moveCursor(at, 'replace')
  if (session) return showSession(session, at)

  const latest = useSession.getState().id || (await worker.latest())
  return latest ? openSession(latest, 'replace') : newSession('replace')
}

/** A page leads back to the open session, and can start an experiment from it, so there must be one. */
export async function showLatestBehindPage(): Promise<void> {
  await showSession((await worker.latest()) ?? (await worker.create(starterAgent)))
}

function pageOf({ experiment, attach, sessions, sort }: Route): Page | undefined {
  if (sessions !== undefined) return { sessions, sort }
  if (attach !== undefined) return { attach: '' }
  return experiment === undefined ? undefined : { experiment }
}

export function openAttachScreen(): void {
  if (mayDiscard()) location.hash = hrefOf({ attach: '' })
}

export function openSessionsScreen(query = ''): void {
  if (mayDiscard()) location.hash = hrefOf({ sessions: admit(query) })
}

async function importServed(name: string): Promise<void> {
  history.replaceState(null, '', location.pathname)

  const response = await fetch('opened-file')
  if (!response.ok)
    throw new Error(`${name} is no longer being served. Run stepwell with it again.`)

  const file = new File([await response.blob()], name)
  const { importEach } = await import('./import/import-each')
  await importEach([{ path: name, file }], [{ name, log: name }], 'replace')
}
