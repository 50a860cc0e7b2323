import '@fontsource-variable/inter/index.css'
import '@fontsource-variable/jetbrains-mono/index.css'
import '@xyflow/react/base.css'
import './base/theme.css'
import './base/controls/controls.css'
import './base/controls/popups.css'
import './base/controls/code.css'
import './base/controls/forms.css'
import { StrictMode } from 'react'
import { createRoot } from 'react-dom/client'
import { RECEIVER_MARK } from '../formats/import/otlp/delivery-paths'
import { loadSoonNeeded } from './base/controls/lazy-part'
import { watchPresses } from './base/presses'
import { setKnownKeys, setSecretKeeper } from './base/stores/admit'
import { savedAddresses } from './base/stores/attachments'
import { keepBodySecret } from './base/stores/body-secrets'
import { enableConnections, reloadConnections } from './base/stores/connections'
import { watchForkNames } from './base/stores/debugging'
import { shareGrants, useGrants } from './base/stores/grants'
import { watchLibrary } from './base/stores/library'
import { followRoute, keepSelectionInRoute } from './base/stores/navigation'
import { attempt } from './base/stores/notices'
import { usePreferences } from './base/stores/screen'
import { watchSessionList } from './base/stores/sessions'
import { watchSubAgents } from './base/stores/sub-agents'
import { watchWorker } from './base/stores/worker'
import { watchMarks } from './session/cause/marks'
import { App } from './shell/app'

function connectAttachments(): void {
  if (savedAddresses().length > 0)
    attempt(import('./base/stores/attach').then(({ connectSaved }) => connectSaved()))
}

/** Only `stepwell` itself receives traces. A static host is asked for nothing. */
function connectTraces(): void {
  const [page] = performance.getEntriesByType('navigation')
  const marks = page instanceof PerformanceResourceTiming ? page.serverTiming : []

  if (marks.some(({ name }) => name === RECEIVER_MARK))
    attempt(import('./base/stores/traces').then(({ receiveTraces }) => receiveTraces()))
}

useGrants.subscribe(({ secrets }) => setKnownKeys(secrets.values()))
setSecretKeeper(keepBodySecret)
attempt(watchWorker())
attempt(enableConnections())
attempt(followRoute())
keepSelectionInRoute()
watchSessionList()
watchSubAgents()
watchMarks()
watchForkNames()
connectAttachments()
watchLibrary()
watchPresses()
addEventListener('storage', () => {
  // Another tab has changed a setting.
  usePreferences.persist.rehydrate()
  reloadConnections()
  attempt(shareGrants())
  connectAttachments()
})
addEventListener('popstate', () => attempt(followRoute()))

createRoot(document.getElementById('root') ?? document.body).render(
  <StrictMode>
    <App />
  </StrictMode>,
)

// Lazy components and the service worker load late, so that neither slows the first screen.
setTimeout(async () => {
  await loadSoonNeeded()
  connectTraces()
  if (import.meta.env.PROD) navigator.serviceWorker?.register('offline.js').catch(() => {})
}, 700)
