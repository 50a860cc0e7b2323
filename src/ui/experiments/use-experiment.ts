import { proxy } from 'comlink'
import { useEffect, useMemo, useState } from 'react'
import { create } from 'zustand'
import { type Grid, layOutGrid } from '../../experiments/grid'
import { type Experiment, experimentSchema } from '../../formats/experiment-file'
import { Start } from '../../formats/start'
import { messageOf } from '../../lib/errors'
import type { ExperimentUpdate, StoredResult } from '../../worker/api'
import { experimentService } from '../base/stores/experiments'
import { attempt } from '../base/stores/notices'
import { inOrder } from '../base/stores/session'

type Changes = Partial<Omit<Experiment, 'start'>>

export interface Editing {
  readonly id: string
  readonly experiment: Experiment
  /** Saves at once. Throws if the change leaves no valid experiment file. */
  change(changes: Changes): void
}

export interface Progress {
  readonly results: ReadonlyMap<string, StoredResult>
  readonly isRunning: boolean
}

/** The experiment on screen. */
const useOpened = create<{ editing?: Editing }>(() => ({}))

function show(id: string, experiment: Experiment): void {
  useOpened.setState({ editing: { id, experiment, change } })
}

function change(changes: Changes): void {
  const { editing } = useOpened.getState()
  if (!editing) return

  const { data: changed, error } = experimentSchema.safeParse({ ...editing.experiment, ...changes })
  // The complaint is shown beside its field, so it needs no path.
  if (error) throw new Error(`${error.issues[0]?.message}.`)

  const { start, ...settings } = changed
  show(editing.id, changed)
  attempt(inOrder(async () => (await experimentService()).save(editing.id, settings)))
}

/** Changes an experiment as it is by now, on screen or not. For work that ends later than it began. */
export function changeLater(id: string, changesTo: (now: Experiment) => Changes): Promise<void> {
  return inOrder(async () => {
    const { editing } = useOpened.getState()
    if (editing?.id === id) return change(changesTo(editing.experiment))

    const remote = await experimentService()
    const { settings } = await remote.read(id)
    await remote.save(id, { ...settings, ...changesTo(settings) })
  })
}

/** Opens an experiment. Gives nothing while it loads, and the reason if it cannot be opened. */
export function useEditing(id: string): Editing | string | undefined {
  const { editing } = useOpened()
  const [failure, setFailure] = useState<string>()

  useEffect(() => {
    let isWanted = true
    const open = async (): Promise<void> => {
      const { settings, start } = await (await experimentService()).read(id)
      if (isWanted) show(id, start ? { ...settings, start: Start.fromSent(start) } : settings)
    }
    inOrder(open).catch((error: unknown) => setFailure(messageOf(error)))

    return () => {
      isWanted = false
      useOpened.setState({ editing: undefined })
    }
  }, [id])

  return failure ?? (editing?.id === id ? editing : undefined)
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

export function useProgress(id: string): Progress {
  const [progress, setProgress] = useState<Progress>({ results: new Map(), isRunning: false })

  useEffect(() => {
    const receive = ({ results, isRunning }: ExperimentUpdate): void =>
      setProgress((old) => ({
        isRunning,
        results: new Map([
          ...old.results,
          ...results.map((result) => [result.key, result] as const),
        ]),
      }))

    attempt(experimentService().then((remote) => remote.watch(id, proxy(receive))))
  }, [id])

  return progress
}
