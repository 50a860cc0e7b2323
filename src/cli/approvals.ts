import type { RunCommand } from '../experiments/command/command-cell'
import type { Experiment } from '../formats/experiment-file'
import type { LogFile } from '../formats/log-file'
import { commandLine } from '../lib/command-line'
import type { Environment } from '../sandbox/environment'
import { confirm } from './ask-user'
import { fillCommand } from './attach/command'
import { Reset } from './attach/reset'
import { runJob } from './attach/run-job'
import { Upstreams } from './attach/upstreams'
import type { ExperimentFlags } from './experiment-flags'
import { STOP_SIGNALS } from './outputs'
import { print, visible } from './printing'
import { UsageError } from './usage-error'

interface Asking {
  readonly flags: ExperimentFlags
  readonly signal: AbortSignal
}

/** Whether runs may call these tools, which ask first or may change things outside. */
export async function allowsTools(
  tools: readonly string[],
  { flags, signal }: Asking,
): Promise<boolean> {
  if (flags.yes) return true
  return tools.length > 0 && confirm(`Let every run call ${tools.join(', ')}?`, signal)
}

export function toolsRefused(tools: readonly string[], hint = ''): UsageError {
  return new UsageError(
    `Every run may call ${tools.join(', ')}, which can change things outside. Pass --yes to allow that${hint}.`,
  )
}

/** Shows a command, and throws unless the user lets it run `howOften`, such as `3 times`. */
export async function approveCommand(
  { command, start }: Experiment,
  howOften: string,
  { flags, signal }: Asking,
): Promise<void> {
  if (!command) return

  print(process.stderr, `Command: ${visible(commandLine(command))}`)
  if (flags.reset !== undefined) print(process.stderr, `Before each run: ${visible(flags.reset)}`)
  if (start)
    print(
      process.stderr,
      `It runs ${howOften}, and each time its real tools run for the recorded steps too.`,
    )
  if (!flags.yes && !(await confirm(`Run it ${howOften}?`, signal)))
    throw new UsageError('The command was not run. Pass --yes to allow it.')

  // A second Ctrl+C would end us before we have ended the commands, which takes seconds at most.
  for (const name of STOP_SIGNALS) process.on(name, () => {})
}

interface RunnerOptions {
  readonly flags: ExperimentFlags
  readonly environment: Environment
  /** All the sessions that were recorded with `start`. Without them, only that one is answered from the recording. */
  readonly sessions?: readonly LogFile[]
}

/** The way to run an experiment's command. Ask `approveCommand` before any run that starts it. */
export function commandRunner(
  { command, start, startSession = 'start' }: Experiment,
  { flags, environment, sessions }: RunnerOptions,
): RunCommand | undefined {
  if (!command) return undefined

  const upstreams = new Upstreams(process.env, flags.upstream)
  const reset = flags.reset === undefined ? undefined : new Reset(flags.reset)
  const recording = start && {
    sessionId: startSession,
    sessions: sessions ?? [{ info: { id: startSession }, log: start.log }],
  }
  const setting = { upstreams, environment, recording, reset }

  return (job, watch, values) =>
    runJob(job, watch, { ...setting, command: fillCommand(command, values) })
}
