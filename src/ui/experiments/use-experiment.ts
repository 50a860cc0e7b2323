import { proxy } from 'comlink'
import pLimit from 'p-limit'
import { useEffect, useMemo, useState } from 'react'
import { create } from 'zustand'
import { type Grid, layOutGrid } from '../../experiments/grid'
import { type Experiment, experimentSchema } from '../../formats/experiment-file'
import { Start } from '../../formats/start'
import { messageOf } from '../../lib/errors'
import type { ExperimentChanges, ExperimentUpdate, StoredResult } from '../../worker/api'
import { admit } from '../base/stores/admit'
import { experimentService } from '../base/stores/experiments'
import { attempt } from '../base/stores/notices'
import { inOrder } from '../base/stores/session'

export interface Editing {
  readonly id: string
  readonly experiment: Experiment
  /** Saves at once. Throws if the change leaves no valid experiment file. */
  change(changes: ExperimentChanges): void
}

export interface Progress {
  readonly access: ExperimentUpdate['access']
  readonly results: ReadonlyMap<string, StoredResult>
  readonly isRunning: boolean
}

/** The place of the column whose prompt and model the editor shows. */
export const useEditedColumn = create<{ place: number }>(() => ({ place: 0 }))

/** The experiment on screen. */
const useOpened = create<{ editing?: Editing }>(() => ({}))

function show(id: string, experiment: Experiment): void {
  useOpened.setState({ editing: { id, experiment, change } })
}

function change(changes: ExperimentChanges): void {
  const { editing } = useOpened.getState()
  if (!editing) return

  const admitted = admit(changes)
  const { data: changed, error } = experimentSchema.safeParse({
    ...editing.experiment,
    ...admitted,
  })
  // The complaint is shown beside its field, so it needs no path.
  if (error) throw new Error(`${error.issues[0]?.message}.`)

  show(editing.id, changed)
  // Only the changes are sent. A secret would be taken out of the other fields too, and their results would no longer fit.
  attempt(inOrder(async () => (await experimentService()).save(editing.id, admitted)))
}

/** Changes an experiment as it is by now, on screen or not. For work that ends later than it began. */
export function changeLater(
  id: string,
  changesTo: (now: Experiment) => ExperimentChanges,
): Promise<void> {
  return inOrder(async () => {
    const { editing } = useOpened.getState()
    if (editing?.id === id) return change(changesTo(editing.experiment))

    const remote = await experimentService()
    const { settings } = await remote.read(id)
    await remote.save(id, changesTo(settings))
  })
}

function withUpdate(old: Progress | undefined, update: ExperimentUpdate): Progress {
  const { access, isRunning, isWhole, results } = update
  const kept = isWhole ? [] : (old?.results ?? [])
  const added = results.map((result) => [result.key, result] as const)

  return { access, isRunning, results: new Map([...kept, ...added]) }
}

/** Opens an experiment. Gives nothing while it loads, and the reason if it cannot be opened. */
export function useExperiment(
  id: string,
): { editing: Editing; progress: Progress } | string | undefined {
  const { editing } = useOpened()
  const [progress, setProgress] = useState<Progress>()
  const [failure, setFailure] = useState<string>()

  useEffect(() => {
    let isWanted = true
    const inTurn = pLimit(1)
    const fail = (error: unknown): void => setFailure(messageOf(error))

    const read = async (): Promise<void> => {
      const { settings, start } = await (await experimentService()).read(id)
      if (isWanted) show(id, start ? { ...settings, start: Start.fromSent(start) } : settings)
    }

    // The experiment is read before its new access shows, so that no edit is made to an outdated one.
    const apply = async (update: ExperimentUpdate): Promise<void> => {
      if (update.isChanged) await inOrder(read)
      setProgress((old) => withUpdate(old, update))
    }
    const receive = (update: ExperimentUpdate): void => void inTurn(apply, update).catch(fail)

    inOrder(async () => (await experimentService()).watch(id, proxy(receive))).catch(fail)

    return () => {
      isWanted = false
      useOpened.setState({ editing: undefined })
      void inOrder(async () => (await experimentService()).unwatch())
    }
  }, [id])

  return failure ?? (editing?.id === id && progress ? { editing, progress } : undefined)
}

/** The experiment's runs, or why they cannot be worked out. */
export function useGrid(experiment: Experiment): Grid | string {
  return useMemo(() => {
    try {
      return layOutGrid(experiment)
    } catch (error) {
      return messageOf(error)
    }
  }, [experiment])
}
