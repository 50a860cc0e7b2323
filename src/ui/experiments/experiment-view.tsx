import { ArrowLeft } from 'lucide-react'
import type { ReactNode } from 'react'
import { writeExperimentFile } from '../../formats/experiment-file'
import { IconButton } from '../base/controls/button'
import { Dialog, DialogFoot } from '../base/controls/dialog'
import { MenuButton, MoreMenu } from '../base/controls/menu'
import { download, downloadKeyless } from '../base/stores/download'
import { experimentService, openExperiment } from '../base/stores/experiments'
import { attempt } from '../base/stores/notices'
import { closeDialog, showDialog } from '../base/stores/screen'
import { inOrder } from '../base/stores/session'
import { ModelLine } from './model-line'
import { Results } from './results'
import { RunBar } from './run-bar'
import { Setup } from './setup'
import { type Editing, useGrid, useProgress } from './use-experiment'

export const UNNAMED = 'Untitled experiment'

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

export function ExperimentView(editing: Editing): ReactNode {
  const { id, experiment } = editing
  const planned = useGrid(experiment)
  const progress = useProgress(id)
  const grid = typeof planned === 'string' ? undefined : planned
  const name = experiment.name || UNNAMED

  const save = (method: 'exportCsv' | 'exportResults', extension: string) => (): void =>
    attempt(
      inOrder(async () =>
        download(await (await experimentService())[method](id), `${name} results`, extension),
      ),
    )
  const erase = (method: 'clear' | 'remove') => async (): Promise<void> => {
    await (await experimentService())[method](id)
    openExperiment(method === 'clear' ? id : '')
  }

  const exports = [
    {
      label: 'Experiment file',
      hint: 'For stepwell eval',
      run: () => downloadKeyless(writeExperimentFile(experiment), name, 'json'),
    },
    {
      label: 'Results as CSV',
      hint: 'A row for each run',
      disabled: !grid,
      run: save('exportCsv', 'csv'),
    },
    {
      label: 'Results as JSON',
      hint: 'With the log of each run',
      disabled: !grid,
      run: save('exportResults', 'json'),
    },
  ]
  const more = [
    {
      label: 'Duplicate',
      hint: 'Without the results',
      run: () =>
        attempt(
          inOrder(experimentService).then(async (remote) =>
            openExperiment(await remote.duplicate(id, `${name}, copy`)),
          ),
        ),
    },
    { label: 'Clear results', run: () => confirmErasing('Clear results', erase('clear')) },
    { label: 'Delete', run: () => confirmErasing('Delete experiment', erase('remove')) },
  ]

  return (
    <>
      <header className="toolbar">
        <IconButton icon={ArrowLeft} label="All experiments" onClick={() => openExperiment()} />
        <h1 className="clip grow">{name}</h1>
        <MenuButton items={exports}>Export</MenuButton>
        <MoreMenu items={more} label="More" />
      </header>
      <div className="experiment">
        <Setup {...editing} grid={grid} isRunning={progress.isRunning} />
        <section className="panel" aria-label="Results">
          <RunBar id={id} grid={planned} {...progress} />
          <ModelLine {...editing} grid={grid} isRunning={progress.isRunning} />
          {grid && <Results grid={grid} results={progress.results} />}
        </section>
      </div>
    </>
  )
}
