import { proxy } from 'comlink'
import pLimit from 'p-limit'
import { useEffect, useState } from 'react'
import { create } from 'zustand'
import { withDefaultNames } from '../../experiments/workbench/columns'
import { type Experiment, experimentSchema } from '../../formats/experiment-file'
import { Start } from '../../formats/start'
import { messageOf } from '../../lib/errors'
import type { ExperimentChanges, ExperimentUpdate } from '../../worker/api'
import { admit } from '../base/stores/admit'
import { experimentService } from '../base/stores/experiments'
import { attempt } from '../base/stores/notices'
import { inOrder } from '../base/stores/session'
import { saveTyped } from '../base/stores/unsaved'
import { usePlace } from './answers/place'
import { useShownTabs } from './shown-tabs'

export interface Editing {
  readonly id: string
  /** A change keeps the identity of every field that it does not name. */
  readonly experiment: Experiment
  /** Saves at once, also during a run. Throws if the change leaves no valid experiment file. */
  change(changes: ExperimentChanges): void
}

interface Workbench extends Pick<ExperimentUpdate, 'access' | 'isRunning'> {
  /** Absent until the experiment has been read. */
  readonly editing: Editing | undefined
  /** Counts up whenever the worker has other results, or a changed experiment. */
  readonly revision: number
}

/** The experiment on screen. What is worked out from it comes from the worker, through `use-asked.ts`. */
export const useWorkbench = create<Workbench>(() => ({
  editing: undefined,
  access: 'own',
  isRunning: false,
  revision: 0,
}))

/** The place of the column whose prompt and model the editor shows. */
export const useEditedColumn = create<{ place: number }>(() => ({ place: 0 }))

/** Another tab has the experiment, or it has been deleted. */
export function useIsReadOnly(): boolean {
  return useWorkbench(({ access }) => access !== 'own')
}

function countRevision(): void {
  useWorkbench.setState(({ revision }) => ({ revision: revision + 1 }))
}

function show(id: string, experiment: Experiment): void {
  const { editing } = useWorkbench.getState()
  const change = editing?.id === id ? editing.change : changerFor(id)
  const last = Math.max(0, experiment.variants.length - 1)

  if (useEditedColumn.getState().place > last) useEditedColumn.setState({ place: last })
  useWorkbench.setState({ editing: { id, experiment, change } })
}

function changerFor(id: string): Editing['change'] {
  return (given) => {
    const { editing, access } = useWorkbench.getState()
    const changes = parseChanges(admit(given))
    if (editing?.id !== id) return save(id, changes)
    if (access !== 'own') throw new Error('This tab cannot change the experiment.')

    const named = withDefaultNames(editing.experiment, changes)
    show(id, { ...editing.experiment, ...named })
    save(id, named)
  }
}

/** Only the changed fields are parsed, and sent. A secret would be taken out of the others too, and their results would no longer fit. */
function parseChanges(changes: ExperimentChanges): ExperimentChanges {
  // Parsing a list of cases fills in nothing, and would copy each of them at every edit.
  const { cases, ...others } = changes
  const { data, error } = experimentSchema.safeParse(others)
  // The complaint is shown beside its field, so it needs no path.
  if (error) throw new Error(`${error.issues[0]?.message}.`)

  const parsed = Object.entries(data).filter(([field]) => field in others)
  return { ...changes, ...Object.fromEntries(parsed) }
}

/** The changes that wait for their turn to be saved, by experiment. Those that come meanwhile join them. */
const unsent = new Map<string, ExperimentChanges>()
let unsaved = 0

function save(id: string, changes: ExperimentChanges): void {
  const earlier = unsent.get(id)
  unsent.set(id, { ...earlier, ...changes })
  if (earlier) return

  const send = async (): Promise<void> => {
    const all = unsent.get(id) ?? {}
    unsent.delete(id)
    await (await experimentService()).save(id, all)
    countRevision()
  }

  unsaved++
  attempt(inOrder(send).finally(() => unsaved--))
}

/** Whether the worker has the experiment as the page shows it. */
export function isSaved(): boolean {
  return unsaved === 0
}

/** Changes an experiment as it is by now, on screen or not. For work that ends later than it began. */
export function changeLater(
  id: string,
  changesTo: (now: Experiment) => ExperimentChanges,
): Promise<void> {
  return inOrder(async () => {
    const { editing } = useWorkbench.getState()
    if (editing?.id === id) return editing.change(changesTo(editing.experiment))

    const remote = await experimentService()
    const { settings } = await remote.read(id)
    await remote.save(id, changesTo(settings))
  })
}

function saveBeforeUnload(event: Event): void {
  saveTyped()
  if (!isSaved()) event.preventDefault()
}

let lastOpened = ''

/** Where the user is outlives the screen, so that Back from the debugger returns there. Another experiment starts afresh. */
function enter(id: string): void {
  if (id === lastOpened) return

  lastOpened = id
  useEditedColumn.setState({ place: 0 })
  useShownTabs.setState(useShownTabs.getInitialState())
  usePlace.setState(usePlace.getInitialState(), true)
}

/** Opens an experiment. Gives nothing while it loads, and the reason if it cannot be opened. */
export function useExperiment(id: string): Editing | string | undefined {
  const editing = useWorkbench((store) => store.editing)
  const [failure, setFailure] = useState<string>()

  useEffect(() => {
    let isWanted = true
    const inTurn = pLimit(1)
    const fail = (error: unknown): void => setFailure(messageOf(error))

    const read = async (): Promise<Experiment> => {
      const { settings, start } = await (await experimentService()).read(id)
      return start ? { ...settings, start: Start.fromSent(start) } : settings
    }

    // The experiment is read before its new access shows, so that no edit is made to an outdated one.
    const apply = async ({ isChanged, ...status }: ExperimentUpdate): Promise<void> => {
      const experiment = isChanged && (await inOrder(read))
      if (!isWanted) return

      if (experiment) show(id, { ...experiment, ...unsent.get(id) })
      useWorkbench.setState(status)
      countRevision()
    }
    const receive = (update: ExperimentUpdate): void => void inTurn(apply, update).catch(fail)

    enter(id)
    inOrder(async () => (await experimentService()).watch(id, proxy(receive))).catch(fail)
    addEventListener('beforeunload', saveBeforeUnload)

    return () => {
      isWanted = false
      saveTyped()
      removeEventListener('beforeunload', saveBeforeUnload)
      useWorkbench.setState({ editing: undefined })
      void inOrder(async () => (await experimentService()).unwatch())
    }
  }, [id])

  return failure ?? (editing?.id === id ? editing : undefined)
}
