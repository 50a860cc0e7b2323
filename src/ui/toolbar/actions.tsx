import type { MenuItem } from '../controls/menu'
import { CompareDialog, ReplayDialog } from '../shell/dialogs'
import { ShortcutsDialog } from '../shell/shortcuts-dialog'
import { experimentFromCursor } from '../stores/experiments'
import { attempt } from '../stores/notices'
import { showDialog } from '../stores/screen'
import { currentRecord, nameOf } from '../stores/sessions'

/** What can be done with a session, beyond the toolbar's own buttons. */
export const SESSION_ACTIONS: readonly MenuItem[] = [
  {
    label: 'Compare',
    hint: 'Side by side with another session',
    run: () => showDialog(<CompareDialog />),
  },
  {
    label: 'Replay',
    hint: 'Run again from the log, for free',
    run: () => showDialog(<ReplayDialog />),
  },
  {
    label: 'Run from here 20 times',
    hint: 'With and without your edits at this stop',
    run: () => attempt(experimentFromCursor(nameOf(currentRecord()))),
  },
  { label: 'Keyboard shortcuts', run: () => showDialog(<ShortcutsDialog />) },
]
