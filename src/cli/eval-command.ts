import type { RunCommand } from '../experiments/command/command-cell'
import type { Grid } from '../experiments/grid'
import { isJudged } from '../experiments/running/needs'
import { parseAgent } from '../formats/agent-file'
import type { Experiment } from '../formats/experiment-file'
import { commandLine } from '../lib/command-line'
import { count } from '../lib/numbers'
import { withOwnQuirks } from '../providers/model'
import type { Environment } from '../sandbox/environment'
import { confirm } from './ask-user'
import { fillCommand } from './attach/command'
import { runJob } from './attach/run-job'
import { Upstreams } from './attach/upstreams'
import { type ConnectionFlags, namesConnection, withFlags } from './connection'
import { naming } from './files'
import { STOP_SIGNALS } from './outputs'
import { print } from './printing'
import { UsageError } from './usage-error'

/** What a terminal would not show as it is, so that a file could hide a part of its command there. */
const UNSEEN = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu

export interface CommandFlags extends ConnectionFlags {
  readonly agent?: string
  readonly upstream?: string
  readonly yes?: boolean
}

/** A command has its own model, so the connection flags name the judge's. */
export function withJudgeFlags(
  experiment: Experiment,
  path: string,
  flags: CommandFlags,
): Experiment {
  if (!namesConnection(flags)) return experiment

  const { model } = naming(path, () => parseAgent({ model: experiment.judge }))
  const flagged = withOwnQuirks(withFlags(model, flags))

  return { ...experiment, judge: flagged }
}

/** Throws if a flag would do nothing, or one is missing. */
export function assertFlagsFit(grid: Grid, flags: CommandFlags): void {
  if (!grid.experiment.command) {
    if (flags.upstream === undefined) return
    throw new UsageError('--upstream is for an experiment with a "command". Use --base-url.')
  }

  if (flags.agent !== undefined)
    throw new UsageError('--agent cannot apply to an experiment with a "command".')
  if (namesConnection(flags) && !isJudged(grid))
    throw new UsageError(
      'With a "command", --base-url and --model name the judge, and nothing is judged. Give the command\'s server with --upstream, and its model with agent.model.id.',
    )
  if (isJudged(grid) && grid.judge.api === 'demo' && !grid.experiment.judge)
    throw new UsageError('llm-rubric needs a judge. Name it with --base-url and --model.')
}

interface Approving {
  readonly flags: CommandFlags
  readonly runs: number
  readonly environment: Environment
  readonly signal: AbortSignal
}

/** Shows an experiment's command, and gives the way to run it once the user has allowed that. */
export async function approveCommand(
  { command, start }: Experiment,
  { flags, runs, environment, signal }: Approving,
): Promise<RunCommand | undefined> {
  if (!command) return undefined

  const upstreams = new Upstreams(process.env, flags.upstream)
  const sessionId = 'start'
  const recording = start && { sessionId, sessions: [{ info: { id: sessionId }, log: start.log }] }
  const shown = commandLine(command).replace(
    UNSEEN,
    (char) => `\\u{${char.codePointAt(0)?.toString(16)}}`,
  )

  print(process.stderr, `Command: ${shown}`)
  if (start) print(process.stderr, 'Its tools run for the recorded steps too.')
  if (!flags.yes && !(await confirm(`Run it ${count(runs, 'time')}?`, signal)))
    throw new UsageError('The command was not run. Pass --yes to allow it.')

  // A second Ctrl+C would end us before we have ended the commands, which takes seconds at most.
  for (const name of STOP_SIGNALS) process.on(name, () => {})

  return (job, watch, values) =>
    runJob(job, watch, { command: fillCommand(command, values), upstreams, environment, recording })
}
