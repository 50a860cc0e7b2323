import { create } from 'zustand'
import { numbered } from '../../experiments/versions'
import type { GridSummary } from '../../experiments/workbench/grid-summary'
import type { Experiment } from '../../formats/experiment-file'
import { messageOf } from '../../lib/errors'
import type { RunScope } from '../../worker/api'
import { asksForAccess } from '../base/review/ask-first'
import { experimentService } from '../base/stores/experiments'
import { attempt } from '../base/stores/notices'
import { showDialog } from '../base/stores/screen'
import { inOrder } from '../base/stores/session'
import { assertSaved, leaveField, saveTyped } from '../base/stores/unsaved'
import { usePlace } from './answers/place'
import { ApprovalDialog, approvalsOf, type RunsToStart } from './approval-dialog'
import { useShownTabs } from './shown-tabs'
import { type Editing, useWorkbench } from './use-experiment'

/** What came of the last press of Run, other than runs. It holds only while the experiment stays as it was. */
interface Remark {
  readonly experiment: Experiment
  /** Why the runs stopped early. Without it, there was nothing to run. */
  readonly stopped?: string
}

export const useRemark = create<{ remark?: Remark; presses: number }>(() => ({ presses: 0 }))

export function useRemarkOn(experiment: Experiment): Remark | undefined {
  return useRemark(({ remark }) => (remark?.experiment === experiment ? remark : undefined))
}

/** What the user has allowed since the page was loaded, by experiment. */
const allowed = new Map<string, ReadonlySet<string>>()

/** The experiment on screen, with all that has been typed into it. */
export function currentEditing(): Editing | undefined {
  const focused = document.activeElement

  // Some fields save as they lose the focus. The user goes on typing where they were.
  leaveField()
  if (focused instanceof HTMLElement) focused.focus({ preventScroll: true })
  saveTyped()
  return useWorkbench.getState().editing
}

/** Runs what has no answer yet. Anything that the user must give or allow first is asked for, and the run then goes on. */
export function run(scope: RunScope = 'all'): void {
  useRemark.setState(({ presses }) => ({ presses: presses + 1 }))
  useShownTabs.setState({ side: 'Results' })
  attempt(prepareAndRun(scope))
}

/** Gives each cell one more run. */
export function runOnceMore(): void {
  const editing = currentEditing()
  if (!editing) return

  const { repeats } = editing.experiment
  editing.change({ repeats: repeats + 1 })
  usePlace.setState({ sampled: repeats, picks: {} })
  run()
}

export function cancelRuns(id: string): void {
  attempt(experimentService().then((remote) => remote.cancel(id)))
}

/** Starts runs that are not in the grid, after the same questions as Run. */
export function startOtherRuns(
  editing: Editing,
  runs: RunsToStart,
  work: (isApproved: boolean) => Promise<void>,
): void {
  if (runs.needs.problem) throw new Error(runs.needs.problem)
  if (asksFirst(editing, runs, () => startOtherRuns(editing, runs, work))) return

  attempt(work(approvalsOf(editing.experiment, runs).length > 0))
}

async function prepareAndRun(scope: RunScope): Promise<void> {
  const editing = currentEditing()
  if (!editing || useWorkbench.getState().access !== 'own') return
  assertSaved()

  const { id, experiment } = editing
  const summary = await inOrder(async () => (await experimentService()).shown.summary(id))
  const { editing: latest, isRunning } = useWorkbench.getState()

  if (latest?.id !== id) return
  if (latest.experiment !== experiment) return prepareAndRun(scope)
  if (summary.needs.problem) return
  if (summary.runs.done === summary.runs.all && !isRunning)
    return useRemark.setState({ remark: { experiment } })

  if (!asksFirst(editing, summary, () => run(scope))) await start(editing, summary, scope)
}

/** Shows a dialog if the runs need something from the user, and then gives true. */
function asksFirst({ id, experiment }: Editing, summary: RunsToStart, goOn: () => void): boolean {
  if (asksForAccess(summary.needs, goOn)) return true

  const approvals = approvalsOf(experiment, summary)
  if (approvals.every((subject) => allowed.get(id)?.has(subject))) return false

  const approve = (): void => {
    allowed.set(id, new Set([...(allowed.get(id) ?? []), ...approvals]))
    goOn()
  }

  showDialog(<ApprovalDialog experiment={experiment} summary={summary} onApprove={approve} />)
  return true
}

async function start(editing: Editing, summary: GridSummary, scope: RunScope): Promise<void> {
  const { id, experiment, change } = editing
  const versions = numbered(experiment)
  if (versions.length > (experiment.versions?.length ?? 0)) {
    change({ versions })
    usePlace.setState({ sampled: undefined })
  }
  useRemark.setState({ remark: undefined })

  // The worker has read the experiment before any later edit is saved, so what runs is what was numbered and allowed.
  const isApproved = approvalsOf(experiment, summary).length > 0
  const { ending } = await inOrder(async () => {
    const remote = await experimentService()
    return { ending: remote.run(id, isApproved, scope).catch(messageOf) }
  })

  const stopped = await ending
  const { editing: latest } = useWorkbench.getState()
  if (stopped && latest?.id === id)
    useRemark.setState({ remark: { experiment: latest.experiment, stopped } })
}
