import { proxy } from 'comlink'
import { useEffect, useMemo, useState } from 'react'
import { type Grid, planGrid } from '../../experiments/grid'
import { type Experiment, parseExperiment } from '../../formats/experiment-file'
import { messageOf } from '../../lib/errors'
import type { ExperimentUpdate, StoredResult } from '../../worker/api'
import { experimentService } from '../base/stores/experiments'
import { attempt } from '../base/stores/notices'
import { inOrder } from '../base/stores/session'

export interface Editing {
  readonly experiment: Experiment
  /** Saves at once. Throws if the change leaves no valid experiment file. */
  change(changes: Partial<Experiment>): void
}

export interface Progress {
  readonly results: ReadonlyMap<string, StoredResult>
  readonly isRunning: boolean
}

export function useEditing(id: string, opened: Experiment): Editing {
  const [experiment, setExperiment] = useState(opened)

  const change = (changes: Partial<Experiment>): void => {
    const changed = parseExperiment({ ...experiment, ...changes })
    const { start, ...settings } = changed

    setExperiment(changed)
    attempt(inOrder(async () => (await experimentService()).save(id, settings)))
  }
  return { experiment, change }
}

/** The experiment's runs, or why it cannot be run as it stands. */
export function useGrid(experiment: Experiment): Grid | string {
  return useMemo(() => {
    try {
      return planGrid(experiment)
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
