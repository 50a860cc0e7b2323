import { useEffect } from 'react'
import { learnedFrom } from '../../../experiments/command/command-workbench'
import { experimentService } from '../../base/stores/experiments'
import { inOrder } from '../../base/stores/session'
import { type Editing, useIsReadOnly, useWorkbench } from '../use-experiment'

/** With `isAfresh`, the runs' prompts take the place of the recorded ones, as after a change to the agent's code. */
export async function readPrompts(id: string, isAfresh = false): Promise<void> {
  const runs = await (await inOrder(experimentService)).promptsOfRuns(id)
  const { editing, access } = useWorkbench.getState()
  if (editing?.id !== id || access !== 'own') return
  if (isAfresh && runs.length === 0) throw new Error('There is no run to take them from yet.')

  const { recorded, variants } = editing.experiment
  const changes = learnedFrom({ recorded: isAfresh ? undefined : recorded, variants }, runs)
  if (changes) editing.change(changes)
}

/** Has a command's experiment take its prompts from its runs, and learn from them which parts vary. */
export function useRecordedPrompts({ id, experiment: { command, start } }: Editing): void {
  const isRunning = useWorkbench((store) => store.isRunning)
  const isDue = !useIsReadOnly() && !isRunning && command !== undefined && !start

  useEffect(() => {
    // It fails only for an experiment that cannot be laid out, which the header reports.
    if (isDue) readPrompts(id).catch(() => {})
  }, [id, isDue])
}
