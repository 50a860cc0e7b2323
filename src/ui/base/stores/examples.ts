import { addInput } from '../../../agent/inbox'
import { type AgentFile, parseAgent } from '../../../formats/agent-file'
import { beginRounds } from '../../../plugins/rounds/state'
import { input } from './session'
import { startSession } from './sessions'

/** The files in `public/examples`, in the order in which they are offered. */
export const EXAMPLES = ['trip', 'weather', 'replan', 'stuck', 'overflow', 'rate-limit', 'goal']

export async function loadExample(name: string): Promise<AgentFile> {
  if (!EXAMPLES.includes(name)) throw new Error(`There is no example "${name}".`)

  const response = await fetch(`examples/${name}.json`)
  return parseAgent(await response.json())
}

export async function runExample(agent: AgentFile, how?: 'replace'): Promise<void> {
  await startSession(agent, how)
  sendExample(agent)
}

export function sendExample({ example }: AgentFile): void {
  if (!example) return
  input(example.as ? beginRounds(example.as, example.prompt) : addInput('followup', example.prompt))
}
