import { ConnectionDialog } from '../../base/connections/lazy'
import type { MenuItem } from '../../base/controls/menu'
import { chooseImport } from '../../base/import/importing'
import { fork } from '../../base/stores/debugging'
import { EXAMPLES, openExample } from '../../base/stores/examples'
import { openExperiment } from '../../base/stores/experiments'
import { openAttachScreen, openSessionsScreen } from '../../base/stores/navigation'
import { attempt } from '../../base/stores/notices'
import { showDialog, switchTheme, useScreen } from '../../base/stores/screen'
import { useSession } from '../../base/stores/session'
import { nameOf, newSession, openSession, useSessionList } from '../../base/stores/sessions'
import { LibraryDialog } from '../../session/agent/library/lazy'
import { sessionActions } from '../../session/toolbar/actions'
import { COMMANDS } from '../../session/toolbar/commands'
import { EXPORTS } from '../../session/transfer/export-menu'
import { StorageDialog } from '../../session/transfer/lazy'
import { UsageDialog } from '../../session/usage/lazy'

const APP: readonly MenuItem[] = [
  { label: 'New session', run: () => attempt(newSession()) },
  { label: 'Add connection', run: () => showDialog(<ConnectionDialog />) },
  { label: 'Import', run: () => chooseImport('files') },
  { label: 'Import a folder', run: () => chooseImport('folder') },
  { label: 'Sessions', hint: 'Search, sort and compare', run: () => openSessionsScreen() },
  { label: 'Experiments', run: () => openExperiment() },
  { label: 'Attach', run: openAttachScreen },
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
      ...sessionActions(),
    ],
    Export: EXPORTS,
  }
}

/** All that can be done just now, by heading. */
export function paletteEntries(): Record<string, readonly MenuItem[]> {
  return {
    ...(useScreen.getState().page === undefined && ofSession()),
    Stepwell: APP,
    Open: useSessionList.getState().records.map((record) => ({
      label: nameOf(record),
      run: () => attempt(openSession(record.id)),
    })),
    Example: EXAMPLES.map((name) => ({
      label: name,
      run: () => attempt(openExample(name)),
    })),
  }
}
