import { addInput } from '../../../agent/inbox'
import { type AgentFile, parseAgent } from '../../../formats/agent-file'
import type { Draft } from '../../../log/events'
import { beginRounds } from '../../../plugins/rounds/state'
import { startSession } from './sessions'

/** The files in `public/examples`, in the order in which they are offered. */
export const EXAMPLES = ['trip', 'weather', 'replan', 'stuck', 'overflow', 'rate-limit', 'goal']

export async function loadExample(name: string): Promise<AgentFile> {
  if (!EXAMPLES.includes(name)) throw new Error(`There is no example "${name}".`)

  const response = await fetch(`examples/${name}.json`)
  return parseAgent(await response.json())
}

export function runExample(agent: AgentFile, how?: 'replace'): Promise<void> {
  return startSession(agent, how, ...exampleInput(agent))
}

export function exampleInput({ example }: AgentFile): Draft[] {
  if (!example) return []
  return [
    example.as ? beginRounds(example.as, example.prompt) : addInput('followup', example.prompt),
  ]
}
