import { sameJson } from '../lib/json'
import { undoChange } from '../lib/undo-change'
import { type AgentFile, parseAgent } from './agent-file'

/** One change to an agent, as Undo needs to know it. */
export interface AgentChange {
  readonly before: AgentFile
  readonly after: AgentFile
}

/** The settings to give the agent `now`, so that one earlier change is undone and later ones stay. */
export function undoing({ before, after }: AgentChange, now: AgentFile): Partial<AgentFile> {
  const current = new Map(Object.entries(now))
  const undone = Object.entries(parseAgent(undoChange(before, parseAgent(after), now)))

  return Object.fromEntries(undone.filter(([key, value]) => !sameJson(value, current.get(key))))
}
