import '@fontsource-variable/inter/index.css'
import '@fontsource-variable/jetbrains-mono/index.css'
import '@xyflow/react/base.css'
import './theme.css'
import './controls/controls.css'
import './controls/popups.css'
import './controls/code.css'
import './controls/forms.css'
import { StrictMode } from 'react'
import { createRoot } from 'react-dom/client'
import { loadSoonNeeded } from './controls/lazy-part'
import { App } from './shell/app'
import { enableConnections, reloadConnections } from './stores/connections'
import { shareGrants } from './stores/grants'
import { watchLibrary } from './stores/library'
import { followRoute } from './stores/navigation'
import { attempt } from './stores/notices'
import { usePreferences } from './stores/screen'
import { watchSessionList } from './stores/sessions'
import { watchWorker } from './stores/worker'

attempt(watchWorker())
attempt(enableConnections())
attempt(followRoute())
watchSessionList()
watchLibrary()
addEventListener('storage', () => {
  // Another tab has changed a setting.
  usePreferences.persist.rehydrate()
  reloadConnections()
  attempt(shareGrants())
})
addEventListener('popstate', () => attempt(followRoute()))

createRoot(document.getElementById('root') ?? document.body).render(
  <StrictMode>
    <App />
  </StrictMode>,
)

// Late, so that neither slows the first screen.
setTimeout(async () => {
  await loadSoonNeeded()
  if (import.meta.env.PROD) navigator.serviceWorker?.register('offline.js').catch(() => {})
}, 700)
