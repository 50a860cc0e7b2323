import { sourceOf } from '../debugger/imported'
import { sameJson } from '../lib/json'
import type { Trace } from '../trace/trace'
import { type AgentFile, agentIn, starterAgent } from './agent-file'
import { promptHistory } from './prompt-history'

/**
 * The agent that a session passes on to a new one, as it was last set, and so without the files
 * that a run wrote. A session that the user has only looked at passes on none.
 */
export function keptAgent({ head, log, userActions }: Trace): AgentFile | undefined {
  const agent = agentIn(head.config)
  const source = sourceOf(log)
  const isChanged = [...userActions.values()].includes('setting')

  // An attached agent is the user's own program, and an imported one cannot run until it has a connection.
  if (source && (source.attach || !isChanged || !agent.model.baseUrl)) return undefined

  // An agent that has been saved or passed on has a history, which no built-in example has.
  const isExample = agent.example && agent.model.api === 'demo' && !agent.history
  return isExample && !isChanged ? undefined : { ...agent, history: promptHistory(log.events) }
}

/** It is the starter agent, on whichever model. */
export function isBlankAgent(agent: AgentFile): boolean {
  return sameJson({ ...agent, model: starterAgent.model, history: undefined }, starterAgent)
}
