import { addInput } from '../../../agent/inbox'
import { type AgentFile, parseAgent } from '../../../formats/agent-file'
import type { Draft } from '../../../log/events'
import { beginRounds } from '../../../plugins/rounds/state'
import { startRecorded, startSession } from './sessions'

/** The files in `public/examples`, in the order in which they are offered. */
export const EXAMPLES = [
  'refund',
  'trip',
  'weather',
  'replan',
  'stuck',
  'overflow',
  'rate-limit',
  'goal',
]

/** These go wrong only in some runs, so they open as the log of such a run. */
const RECORDED = ['refund']

export async function loadExample(name: string): Promise<AgentFile> {
  if (!EXAMPLES.includes(name)) throw new Error(`There is no example "${name}".`)

  const response = await fetch(`examples/${name}.json`)
  return parseAgent(await response.json())
}

export async function openExample(name: string, how?: 'replace'): Promise<void> {
  const agent = await loadExample(name)
  if (!RECORDED.includes(name)) return startSession(agent, how, ...exampleInput(agent))

  const response = await fetch(`examples/${name}.jsonl`)
  return startRecorded(agent, await response.text(), how)
}

export function exampleInput({ example }: AgentFile): Draft[] {
  if (!example) return []
  return [
    example.as ? beginRounds(example.as, example.prompt) : addInput('followup', example.prompt),
  ]
}
