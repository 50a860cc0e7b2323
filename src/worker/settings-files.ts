import { type AgentFile, looksLikeAgent, parseAgent } from '../formats/agent-file'
import { looksLikeExperiment, parseExperiment } from '../formats/experiment-file'
import { looksLikeResults } from '../formats/results-file'
import { tryJson } from '../log/json'
import type { Lab } from './lab'

export type Settings =
  | { readonly kind: 'experiment'; readonly id: string; readonly added?: number }
  | { readonly kind: 'agent'; readonly agent: AgentFile }

/** Takes an agent, an experiment or its results. Gives nothing for a file that is none of them. */
export async function importSettings(
  file: File,
  lab: () => Promise<Lab>,
): Promise<Settings | undefined> {
  const json = tryJson(await file.text())

  if (looksLikeResults(json))
    return { kind: 'experiment', ...(await (await lab()).importResults(json)) }
  if (looksLikeExperiment(json))
    return { kind: 'experiment', id: await (await lab()).add(parseExperiment(json)) }
  return looksLikeAgent(json) ? { kind: 'agent', agent: parseAgent(json) } : undefined
}
