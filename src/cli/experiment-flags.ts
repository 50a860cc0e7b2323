import { baseOf, type Grid } from '../experiments/grid'
import { isJudged } from '../experiments/running/needs'
import { parseAgent } from '../formats/agent-file'
import type { Experiment } from '../formats/experiment-file'
import { withOwnQuirks } from '../providers/model'
import { admit } from './admit'
import { namesConnection, withFlags } from './connection'
import type { AccessFlags } from './environment'
import { naming } from './files'
import { UsageError } from './usage-error'

export const NO_JUDGE = 'llm-rubric needs a judge. Name it with --base-url and --model.'

/** The flags of every command that runs an experiment. */
export interface ExperimentFlags extends AccessFlags {
  readonly yes?: boolean
  readonly upstream?: string
  readonly reset?: string
  readonly simulate?: boolean
  readonly out?: string
}

/** The connection flags go over the experiment's agent. A command has its own model, so there they name the judge's. */
export function withConnectionFlags(
  experiment: Experiment,
  path: string,
  flags: AccessFlags,
): Experiment {
  if (!namesConnection(flags)) return experiment

  const written = experiment.command ? { model: experiment.judge } : baseOf(experiment)
  const { model } = naming(path, () => parseAgent(written))
  const flagged = admit(withFlags(model, flags), flags)

  if (experiment.command) return { ...experiment, judge: withOwnQuirks(flagged) }
  return flagged === model
    ? experiment
    : { ...experiment, agent: { ...experiment.agent, model: withOwnQuirks(flagged) } }
}

export function withSimulateFlag(experiment: Experiment, flags: ExperimentFlags): Experiment {
  if (!flags.simulate) return experiment
  if (experiment.command)
    throw new UsageError('A command runs its own tools, so --simulate has nothing to make up.')

  return { ...experiment, agent: { ...experiment.agent, simulate: true } }
}

/** Throws if a flag would do nothing, or one is missing. */
export function assertFlagsFit(grid: Grid, flags: ExperimentFlags): void {
  const { command, concurrency, judge } = grid.experiment

  if (!command) {
    if (flags.upstream !== undefined)
      throw new UsageError('--upstream is for a command, and there is none. Use --base-url.')
    if (flags.reset !== undefined)
      throw new UsageError('--reset runs before each start of a command, and there is none.')
    return
  }

  if (flags.reset !== undefined && concurrency > 1)
    throw new UsageError(
      `--reset needs a concurrency of 1, or it would undo the work of runs that are under way. It is ${concurrency}.`,
    )
  if (namesConnection(flags) && !isJudged(grid))
    throw new UsageError(
      "With a command, --base-url and --model name the judge, and nothing is judged. Give the command's server with --upstream. Its model is its own, unless an experiment sets agent.model.id.",
    )
  if (isJudged(grid) && grid.judge.api === 'demo' && !judge) throw new UsageError(NO_JUDGE)
}
