import type { MenuItem } from '../controls/menu'
import { ConnectionDialog, LibraryDialog, StorageDialog, UsageDialog } from '../shell/dialogs'
import { fork } from '../stores/debugging'
import { EXAMPLES, loadExample, runExample } from '../stores/examples'
import { openExperiment } from '../stores/experiments'
import { chooseImport } from '../stores/importing'
import { attempt } from '../stores/notices'
import { showDialog, switchTheme, useScreen } from '../stores/screen'
import { useSession } from '../stores/session'
import { nameOf, newSession, openSession, useSessionList } from '../stores/sessions'
import { SESSION_ACTIONS } from '../toolbar/actions'
import { COMMANDS } from '../toolbar/commands'
import { EXPORTS } from '../transfer/export-menu'

const APP: readonly MenuItem[] = [
  { label: 'New session', run: () => attempt(newSession()) },
  { label: 'Add connection', run: () => showDialog(<ConnectionDialog />) },
  { label: 'Import', run: chooseImport },
  { label: 'Experiments', run: () => openExperiment() },
  { label: 'Agents', run: () => showDialog(<LibraryDialog />) },
  { label: 'Storage', run: () => showDialog(<StorageDialog />) },
  { label: 'Switch theme', run: switchTheme },
]

function ofSession(): Record<string, readonly MenuItem[]> {
  const { view } = useSession.getState()

  return {
    Debugger: COMMANDS.filter(({ isEnabled }) => isEnabled(view)).map(({ name, keys, run }) => ({
      label: name,
      hint: keys,
      run,
    })),
    Session: [
      { label: 'Fork', run: () => attempt(fork()) },
      { label: 'Usage and cost', run: () => showDialog(<UsageDialog />) },
      ...SESSION_ACTIONS,
    ],
    Export: EXPORTS,
  }
}

/** All that can be done just now, by heading. */
export function paletteEntries(): Record<string, readonly MenuItem[]> {
  return {
    ...(useScreen.getState().experiment === undefined && ofSession()),
    Stepwell: APP,
    Open: useSessionList.getState().records.map((record) => ({
      label: nameOf(record),
      run: () => attempt(openSession(record.id)),
    })),
    Example: EXAMPLES.map((name) => ({
      label: name,
      run: () => attempt(loadExample(name).then(runExample)),
    })),
  }
}
