import { type AgentFile, parseAgent, withoutPresets } from '../../formats/agent-file'
import type { Experiment } from '../../formats/experiment-file'
import type { Column } from '../grid'
import { editedSettings, layOver } from '../overlay'
import { inputAfter, type RecordedInput } from './recorded-input'
import { type Recording, recordingOf } from './recording'

/**
 * Gives a function to be told each later input of a rerun from `step`, in order. For one that changed the
 * recording's agent it gives the new agent, with the variant still laid over it.
 */
export function agentFollower(
  recording: Recording,
  step: number,
  column: Column,
): (input: RecordedInput) => AgentFile | undefined {
  let isHandedOff = false

  return ({ draft, config, seq }) => {
    isHandedOff ||= draft.type === 'agent/hand-off'
    if (!config) return undefined

    const recorded = withoutPresets(recording.agentWith(config, seq + 1))
    const laid = layOver(layOver(recorded, column.under), column.variant.agent)
    const { system, tools } = recorded

    // A variant's prompt and tools are those of one agent, and not of another that takes over from it.
    const isOther = isHandedOff && system !== recording.agentAt(step).system
    return parseAgent({
      ...laid,
      ...editedSettings(column.variant),
      ...(isOther && { system, tools }),
    })
  }
}

/** The agents that a column's reruns have after their first. */
export function laterAgentsOf({ start, fromStep }: Experiment, column: Column): AgentFile[] {
  if (!start || !fromStep) return []

  const recording = recordingOf(start.log)
  const follow = agentFollower(recording, fromStep, column)
  return inputAfter(recording, recording.keptLength(fromStep)).flatMap(
    (input) => follow(input) ?? [],
  )
}
