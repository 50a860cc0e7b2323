import { starterAgent } from '../../../formats/agent-file'
import { messageOf } from '../../../lib/errors'
import { throttle } from '../../../lib/throttle'
import { admit } from './admit'
import { moveCursor, sessionRoute } from './cursor'
import { openExample } from './examples'
import { dismissError, notify } from './notices'
import { hrefOf, type Route, readRoute, writeRoute } from './route'
import { closeDialog, type Page, useScreen } from './screen'
import { select, selectEvent, showSession, useSession } from './session'
import { newSession, openSession } from './sessions'
import { leaveField, mayDiscard } from './unsaved'
import { worker } from './worker'

/** Browsers limit how often a page may change its URL. */
const REWRITE_MS = 200

/** Shows what the URL names. If that fails, says why and shows something else. */
export async function followRoute(): Promise<void> {
  leaveField()

  // A dialog edits the session behind it, so the dialog closes when the session changes.
  const { id } = useSession.getState()
  const { page } = useScreen.getState()
  if (!mayDiscard('route')) return writeRoute(page ?? sessionRoute(), 'push')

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
  const { session, at = Infinity, event, example, open, attach } = route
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
  if (example) return openExample(example, 'replace')
  if (session) return showPlace(session, at, event)

  const latest = useSession.getState().id || (await worker.latest())
  return latest ? openSession(latest, 'replace') : newSession('replace')
}

async function showPlace(id: string, at: number, event: number | undefined): Promise<void> {
  const isShown = id === useSession.getState().id
  if (!isShown) await showSession(id, at)

  const { id: shown, length } = useSession.getState()
  if (shown !== id) return

  if (event !== undefined && event < length) selectEvent(event)
  else select(undefined)
  if (isShown) moveCursor(at, 'replace')
}

/** A change of the selection is no step for Back, so it only rewrites the URL. */
export function keepSelectionInRoute(): void {
  const write = throttle(() => {
    const [written, { session, event }] = [readRoute(), sessionRoute()]
    if (written.session === session) writeRoute({ ...written, event }, 'replace')
  }, REWRITE_MS)

  useSession.subscribe(({ selection }, old) => selection !== old.selection && write())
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
