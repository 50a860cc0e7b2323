import { variablesIn } from '../agent/prompt'
import type { AgentFile } from '../formats/agent-file'
import type { Experiment, Variant } from '../formats/experiment-file'
import type { Model } from '../log/request'
import type { Settings } from './overlay'
import { asksModel } from './stop'
import { namesUsed, placeholdersOf } from './variables'

/** What is the same for every pairing of a grid. */
export interface GridOutline {
  readonly experiment: Experiment
  /** The tools of all variants, and the columns of all cases. */
  readonly tools: readonly string[]
  readonly caseColumns: ReadonlySet<string>
  /** The judge's model as written, which a simulated user's own is laid over. */
  readonly judge: Settings
  /** Throws if the settings give no valid model. */
  readonly userModel: (own: Settings | undefined) => Model
}

/**
 * All of a column that bears on how a case is filled, refused or graded. It is small plain data, so
 * no case scans a prompt, and columns with equal outlines share the work for each case.
 */
export interface AgentOutline {
  readonly variables: Readonly<Record<string, string>>
  readonly hookCodes: readonly string[]
  /** The placeholders in all of the agent's prompts, and those that its system prompt must have filled. */
  readonly placeholders: readonly string[]
  readonly systemNames: readonly string[]
  /** The names under which a run gets a case's values. */
  readonly namesUsed: readonly string[]
  /** The system prompt, if it may be the name of a file that was not read. */
  readonly systemFile: string | undefined
  readonly makesPlans: boolean
  /** The run goes on from a stop to a request, with no prompt. */
  readonly asksUnprompted: boolean
}

export function outlineOf(
  experiment: Experiment,
  column: { readonly variant: Variant; readonly agent: AgentFile },
): AgentOutline {
  const { start, command } = experiment
  const { agent, variant } = column
  const distinct = (names: string[]): string[] => [...new Set(names)]

  return {
    variables: agent.variables,
    hookCodes: agent.hooks.map(({ code }) => code),
    placeholders: distinct(placeholdersOf([{ ...agent, variables: {} }, variant.edits, command])),
    systemNames: distinct(variablesIn(agent.system)),
    namesUsed: distinct(namesUsed(experiment, agent)),
    systemFile: agent.system.trimStart().startsWith('file://') ? agent.system : undefined,
    makesPlans: agent.strategy === 'plan',
    asksUnprompted:
      experiment.fromStep !== undefined ||
      (start !== undefined && !command && asksModel(start.log, column)),
  }
}
