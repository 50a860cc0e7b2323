import { attachOf } from '../../../debugger/imported'
import { lazyPart } from '../../base/controls/lazy-part'
import type { MenuItem } from '../../base/controls/menu'
import { isAttached } from '../../base/stores/attachments'
import { experimentFromCursor } from '../../base/stores/experiments'
import { attempt } from '../../base/stores/notices'
import { showDialog } from '../../base/stores/screen'
import { useSession } from '../../base/stores/session'
import { currentRecord, nameOf } from '../../base/stores/sessions'
import { showChanges } from '../attached/show-changes'
import { workbenchItems } from '../workbench/items'
import { wrongItems } from '../wrong/mark-wrong'

const CompareDialog = lazyPart(
  async () => (await import('../compare/compare-dialog')).CompareDialog,
)
const ReplayDialog = lazyPart(async () => (await import('../replay/replay-dialog')).ReplayDialog)
const ShortcutsDialog = lazyPart(async () => (await import('./shortcuts-dialog')).ShortcutsDialog)

const COMPARE: MenuItem = {
  label: 'Compare',
  hint: 'Side by side with another session',
  run: () => showDialog(<CompareDialog />),
}

/** It runs our own loop, which an attached agent does not have. */
const REPLAY: MenuItem = {
  label: 'Replay',
  hint: 'Run again from the log, for free',
  run: () => showDialog(<ReplayDialog />),
}

const RUN_MANY: MenuItem = {
  label: 'Run from here 20 times',
  hint: 'With and without your edits at this stop',
  run: () => attempt(experimentFromCursor(nameOf(currentRecord()))),
}

const CHANGES: MenuItem = {
  label: 'What I changed',
  hint: 'To copy into your own code',
  run: showChanges,
}

/** What can be done with the session on screen, beyond the toolbar's own buttons. */
export function sessionActions(): MenuItem[] {
  const { log } = useSession.getState().view.trace

  return [
    ...wrongItems(),
    ...workbenchItems(),
    COMPARE,
    ...(isAttached() ? [] : [REPLAY]),
    RUN_MANY,
    ...(attachOf(log) ? [CHANGES] : []),
    { label: 'Keyboard shortcuts', run: () => showDialog(<ShortcutsDialog />) },
  ]
}
