import { lazyPart } from '../../base/controls/lazy-part'
import type { MenuItem } from '../../base/controls/menu'
import { attempt } from '../../base/stores/notices'
import { showDialog } from '../../base/stores/screen'

const AddCaseDialog = lazyPart(async () => (await import('./add-case-dialog')).AddCaseDialog)

/** Takes a step of the session on screen to the workbench, or with no `step` its last request. */
export function workbenchItems(step?: number): MenuItem[] {
  const what = step === undefined ? 'your last message' : `step ${step}`

  return [
    {
      label: 'Open in workbench',
      hint: `Try other prompts and models on ${what}`,
      run: () => attempt(import('./take-step').then((taking) => taking.openInWorkbench(step))),
    },
    {
      label: 'Add as a case',
      hint: `Keep ${what} in an experiment`,
      run: () => showDialog(<AddCaseDialog step={step} />),
    },
  ]
}
