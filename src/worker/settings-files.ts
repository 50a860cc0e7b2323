import { filesNamedIn, nameIn } from '../experiments/named-files'
import { type AgentFile, looksLikeAgent, parseAgent } from '../formats/agent-file'
import { textOfFile } from '../formats/decode'
import { looksLikeExperiment, parseExperiment } from '../formats/experiment-file'
import { tryJson } from '../lib/json'
import type { ExperimentService } from './experiment-service'

export type Settings =
  | { readonly kind: 'experiment'; readonly id: string; readonly fileNames: readonly string[] }
  | { readonly kind: 'agent'; readonly agent: AgentFile }

/** Takes an agent or an experiment. Gives nothing for a file that is neither. */
export async function importSettings(
  file: File,
  experimentService: () => Promise<ExperimentService>,
): Promise<Settings | undefined> {
  const json = tryJson(await textOfFile(file))

  if (looksLikeExperiment(json)) {
    const experiment = parseExperiment(json)
    const id = await (await experimentService()).add(experiment)

    return { kind: 'experiment', id, fileNames: filesNamedIn(experiment).map(nameIn) }
  }
  return looksLikeAgent(json) ? { kind: 'agent', agent: parseAgent(json) } : undefined
}
