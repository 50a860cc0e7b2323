import { lazyPart } from '../../base/controls/lazy-part'
import type { MenuItem } from '../../base/controls/menu'
import { experimentFromCursor } from '../../base/stores/experiments'
import { attempt } from '../../base/stores/notices'
import { showDialog } from '../../base/stores/screen'
import { currentRecord, nameOf } from '../../base/stores/sessions'
import { ShortcutsDialog } from './shortcuts-dialog'

const CompareDialog = lazyPart(
  async () => (await import('../compare/compare-dialog')).CompareDialog,
)
const ReplayDialog = lazyPart(async () => (await import('../replay/replay-dialog')).ReplayDialog)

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
