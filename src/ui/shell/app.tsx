import './shell.css'
import { type ReactNode, useEffect } from 'react'
import { CompareDialog } from '../compare/compare-dialog'
import { ConnectionDialog } from '../connections/connection-dialog'
import { ReplayDialog } from '../replay/replay-dialog'
import { type DialogName, usePreferences, useScreen } from '../stores/screen'
import { useSession } from '../stores/session'
import { Layout } from './layout'
import { NoticeBar } from './notice-bar'
import { onShortcut, ShortcutsDialog } from './shortcuts'
import { StatusBar } from './status-bar'

const DIALOGS: Record<DialogName, ReactNode> = {
  connection: <ConnectionDialog />,
  compare: <CompareDialog />,
  replay: <ReplayDialog />,
  shortcuts: <ShortcutsDialog />,
}

function focusComposer(): void {
  document.querySelector<HTMLElement>('.composer textarea')?.focus()
}

export function App(): ReactNode {
  const isLoaded = useSession((store) => store.id !== '')
  const dialog = useScreen((screen) => screen.dialog)
  const theme = usePreferences((preferences) => preferences.theme)

  useEffect(() => {
    document.documentElement.dataset.theme = theme ?? 'system'
  }, [theme])

  useEffect(() => {
    addEventListener('keydown', onShortcut)
    return () => removeEventListener('keydown', onShortcut)
  }, [])

  return (
    <div className="app">
      <button type="button" className="skip-link" onClick={focusComposer}>
        Go to the composer
      </button>
      {isLoaded && <Layout />}
      {isLoaded && <StatusBar />}
      {dialog && DIALOGS[dialog]}
      <NoticeBar />
    </div>
  )
}
