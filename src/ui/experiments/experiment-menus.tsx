import type { ReactNode } from 'react'
import { toExport } from '../../experiments/workbench/to-export'
import { type Experiment, writeExperimentFile } from '../../formats/experiment-file'
import { Dialog, DialogFoot } from '../base/controls/dialog'
import { MenuButton, MoreMenu } from '../base/controls/menu'
import { download, downloadKeyless } from '../base/stores/download'
import { UNNAMED } from '../base/stores/experiment-list'
import { experimentService, openExperiment } from '../base/stores/experiments'
import { attempt } from '../base/stores/notices'
import { closeDialog, showDialog } from '../base/stores/screen'
import { inOrder } from '../base/stores/session'
import { saveTyped } from '../base/stores/unsaved'
import { useSummary } from './use-asked'
import { type Editing, useIsReadOnly, useWorkbench } from './use-experiment'

/** The worker's service, once it has all that has been typed. */
function whenSaved(): ReturnType<typeof experimentService> {
  saveTyped()
  return inOrder(experimentService)
}

function downloadFile(shown: Experiment, name: string): void {
  saveTyped()
  const experiment = useWorkbench.getState().editing?.experiment ?? shown

  downloadKeyless(writeExperimentFile(toExport(experiment)), name, 'json')
}

export function ExportMenu({ id, experiment }: Editing): ReactNode {
  const hasGrid = useSummary(({ summary }) => Boolean(summary?.columns.length))
  const name = experiment.name || UNNAMED

  const save =
    (method: 'exportCsv' | 'exportHtml' | 'exportResults', extension: string) => (): void =>
      attempt(
        whenSaved().then(async (remote) =>
          download(await remote[method](id), `${name} results`, extension),
        ),
      )

  const items = [
    {
      label: 'Experiment file',
      hint: 'For stepwell eval',
      run: () => downloadFile(experiment, name),
    },
    {
      label: 'Report as HTML',
      hint: 'The scores and every answer, on one page',
      disabled: !hasGrid,
      run: save('exportHtml', 'html'),
    },
    {
      label: 'Results as CSV',
      hint: 'A row for each run',
      disabled: !hasGrid,
      run: save('exportCsv', 'csv'),
    },
    {
      label: 'Results as JSON',
      hint: 'With the log of each run',
      disabled: !hasGrid,
      run: save('exportResults', 'json'),
    },
  ]
  return <MenuButton items={items}>Export</MenuButton>
}

function confirmErasing(title: string, erase: () => Promise<void>): void {
  showDialog(
    <Dialog
      title={`${title}?`}
      description="The sessions of its runs go too, but not your forks of them. This cannot be undone."
    >
      <DialogFoot action={title} onAction={() => attempt(erase().then(closeDialog))} />
    </Dialog>,
  )
}

export function ExperimentMenu({ id, experiment }: Editing): ReactNode {
  const isReadOnly = useIsReadOnly()

  const duplicate = async (): Promise<void> =>
    openExperiment(await (await whenSaved()).duplicate(id, `${experiment.name || UNNAMED}, copy`))

  const erase = (method: 'clear' | 'remove') => async (): Promise<void> => {
    await (await whenSaved())[method](id)
    if (method === 'remove') openExperiment()
  }

  const items = [
    { label: 'Duplicate', hint: 'Without the results', run: () => attempt(duplicate()) },
    {
      label: 'Clear results',
      disabled: isReadOnly,
      run: () => confirmErasing('Clear results', erase('clear')),
    },
    { label: 'Delete', run: () => confirmErasing('Delete experiment', erase('remove')) },
  ]
  return <MoreMenu items={items} label="More" />
}
