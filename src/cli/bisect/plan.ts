import { asTemplate } from '../../agent/prompt'
import { investigationOf } from '../../cause/investigation'
import { attachOf, sourceOf } from '../../debugger/imported'
import { type Grid, planGrid } from '../../experiments/grid'
import { isJudged } from '../../experiments/running/needs'
import { type Experiment, experimentSchema } from '../../formats/experiment-file'
import type { LogFile } from '../../formats/log-file'
import type { Log } from '../../log/log'
import { presetOf } from '../../providers/presets'
import { admit, assertNoBodySecret } from '../admit'
import { keysOfCommand } from '../attach/standard-error'
import { chooseSession } from '../choose-session'
import { baseUrlFrom } from '../connection'
import { knownKeys } from '../environment'
import {
  assertFlagsFit,
  type ExperimentFlags,
  NO_JUDGE,
  withConnectionFlags,
  withSimulateFlag,
} from '../experiment-flags'
import { naming } from '../files'
import { UsageError } from '../usage-error'
import { assertionsFrom } from './assertions'

export interface BisectFlags extends ExperimentFlags {
  readonly assert: readonly string[]
  readonly session?: string
  readonly step?: number
  readonly maxRuns: number
  readonly concurrency?: number
  readonly capCost?: number
  readonly capTokens?: number
  readonly json?: boolean
}

/** A search, ready to be run. */
export interface Plan {
  /** That of the investigation. */
  readonly grid: Grid
  /** As they apply to it. */
  readonly flags: BisectFlags
  /** All those of the log. */
  readonly sessions: readonly LogFile[]
  /** As typed. The investigation has it without keys, since that is shown and written. */
  readonly command: string[] | undefined
}

/** `words` are the user's command, if they typed one. A command that only the log names is never run. */
export async function planSearch(
  path: string,
  words: readonly string[],
  given: BisectFlags,
): Promise<Plan> {
  const assert = admit(given.assert.flatMap(assertionsFrom), given)
  const command = words.length > 0 ? words.map(asTemplate) : undefined

  const { sessions, chosen } = await chooseSession(path, given.session, knownKeys(given))
  assertNoBodySecret(chosen.log.entries())
  const found = naming(path, () => investigationOf(chosen, given, assert))

  const written = experimentSchema.parse({
    ...found,
    command: command && keysOfCommand().removeFrom(command),
    startSession: command && chosen.info.id,
    agent: command ? {} : found.agent,
    // Real tools that ran side by side might undo each other's work.
    concurrency: given.concurrency ?? (command && 1),
    cap: { cost: given.capCost, tokens: given.capTokens },
  })

  const { experiment, flags } = connected(
    withSimulateFlag(written, given),
    path,
    withApi(given, chosen.log),
  )
  const grid = planGrid(experiment)

  assertFlagsFit(grid, flags)
  if (isJudged(grid) && !grid.judge.baseUrl) throw new UsageError(NO_JUDGE)

  return { grid, flags, sessions, command }
}

/** With a command, the connection flags name the judge. If nothing is judged, they can only mean the command's model. */
function connected(
  experiment: Experiment,
  path: string,
  flags: BisectFlags,
): { experiment: Experiment; flags: BisectFlags } {
  if (!experiment.command || isJudged(planGrid(experiment)))
    return { experiment: withConnectionFlags(experiment, path, flags), flags }

  const { baseUrl, model: id, api, preset, upstream = baseUrl, ...others } = flags
  if (baseUrl !== undefined && upstream !== baseUrl)
    throw new UsageError("--upstream and --base-url both name your command's server. Give one.")

  return {
    experiment: id === undefined ? experiment : { ...experiment, agent: { model: { id } } },
    flags: { ...others, upstream },
  }
}

/** Another tool's log may have been made with any provider, so the new server's usual format is taken. */
function withApi(flags: BisectFlags, log: Log): BisectFlags {
  const { api, preset } = flags
  const baseUrl = baseUrlFrom(flags)
  if (api || !baseUrl || !sourceOf(log) || attachOf(log)) return flags

  return { ...flags, api: presetOf({ preset, baseUrl }).apis[0] }
}
