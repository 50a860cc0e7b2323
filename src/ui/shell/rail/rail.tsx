import './rail.css'
import {
  Bot,
  Cable,
  Contrast,
  FlaskConical,
  FolderUp,
  PanelLeft,
  Plug,
  Plus,
  Table2,
  Upload,
} from 'lucide-react'
import type { ReactNode } from 'react'
import { ConnectionDialog } from '../../base/connections/lazy'
import { Button } from '../../base/controls/button'
import { FileButton } from '../../base/controls/file-button'
import { chooseImport, importAll } from '../../base/import/importing'
import { openExperiment } from '../../base/stores/experiments'
import { openAttachScreen, openSessionsScreen } from '../../base/stores/navigation'
import { attempt } from '../../base/stores/notices'
import {
  showDialog,
  switchDrawer,
  switchTheme,
  usePreferences,
  useScreen,
} from '../../base/stores/screen'
import { newSession } from '../../base/stores/sessions'
import { LibraryDialog } from '../../session/agent/library/lazy'

/** The ways to every other screen. A narrow window has no drawer, since the list is a tab there. */
export function Rail({ hasDrawer }: { readonly hasDrawer: boolean }): ReactNode {
  const page = useScreen((screen) => screen.page)
  const isDrawerOpen = usePreferences((preferences) => preferences.isDrawerOpen ?? false)
  const currentIf = (name: string): 'page' | undefined =>
    page && name in page ? 'page' : undefined

  return (
    <header className="rail">
      <img src="icon.svg" alt="Stepwell" />
      <Button icon={Plus} aria-label="New session" onClick={() => attempt(newSession())}>
        New
      </Button>
      <Button
        icon={Table2}
        aria-current={currentIf('sessions')}
        onClick={() => openSessionsScreen()}
      >
        Sessions
      </Button>
      {hasDrawer && (
        <Button
          icon={PanelLeft}
          title="Keep the list of sessions beside the screen"
          aria-expanded={isDrawerOpen}
          onClick={switchDrawer}
        >
          Recent
        </Button>
      )}
      <Button
        icon={FlaskConical}
        aria-current={currentIf('experiment')}
        onClick={() => openExperiment()}
      >
        Experiments
      </Button>
      <Button icon={Bot} onClick={() => showDialog(<LibraryDialog />)}>
        Agents
      </Button>
      <Button icon={Cable} aria-current={currentIf('attach')} onClick={openAttachScreen}>
        Attach
      </Button>
      <FileButton
        icon={Upload}
        title="Any agent's log, a backup, an agent or an experiment. You can also drop or paste it"
        onFiles={importAll}
      >
        Import
      </FileButton>
      <Button
        icon={FolderUp}
        aria-label="Import a folder"
        title="Import a folder"
        onClick={() => chooseImport('folder')}
      >
        Folder
      </Button>

      <Button
        className="rail-foot"
        icon={Plug}
        aria-label="Add connection"
        title="Add a connection to a model"
        onClick={() => showDialog(<ConnectionDialog />)}
      >
        Connection
      </Button>
      <Button icon={Contrast} aria-label="Switch theme" onClick={switchTheme}>
        Theme
      </Button>
    </header>
  )
}
