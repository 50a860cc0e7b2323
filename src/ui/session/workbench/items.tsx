import { lazyPart } from '../../base/controls/lazy-part'
import type { MenuItem } from '../../base/controls/menu'
import { type AttachedPlace, currentRun } from '../../base/stores/attachments'
import { attempt } from '../../base/stores/notices'
import { showDialog } from '../../base/stores/screen'

const AddCaseDialog = lazyPart(async () => (await import('./add-case-dialog')).AddCaseDialog)

/** Takes a step of the session on screen to the workbench, or with no `step` its last request. */
export function workbenchItems(step?: number): MenuItem[] {
  const what = step === undefined ? 'your last message' : `step ${step}`

  const inBrowser: MenuItem = {
    label: 'Open in workbench',
    hint: `Try other prompts and models on ${what}`,
    run: () => attempt(import('./take-step').then((taking) => taking.openInWorkbench(step))),
  }
  const place = currentRun()

  return [
    ...(place?.link.summary?.command ? forCommand(place, inBrowser) : [inBrowser]),
    {
      label: 'Add as a case',
      hint: `Keep ${what} in an experiment`,
      run: () => showDialog(<AddCaseDialog step={step} />),
    },
  ]
}

/** While its `stepwell attach` is there, the workbench runs the user's own agent. */
function forCommand({ link, run }: AttachedPlace, inBrowser: MenuItem): MenuItem[] {
  const open = async (): Promise<void> =>
    (await import('../../base/stores/attach')).openCommandWorkbench(link, run)

  return [
    {
      ...inBrowser,
      hint: 'Run your agent with other prompts and cases',
      run: () => attempt(open()),
    },
    {
      ...inBrowser,
      label: 'Try it without your agent',
      hint: 'In a workbench, where your tools do not run',
    },
  ]
}
