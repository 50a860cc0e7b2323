import type { CommandJob, JobEnding, JobWatch } from '../../attach/command-job'
import type { Rerun } from '../../attach/recording'
import { AttachedRun } from '../../attach/run'
import type { AttachedSession } from '../../attach/session'
import { controls, debugSlice, setBreakpoints } from '../../debugger/state'
import { rootOf } from '../../experiments/command/command-outcome'
import type { Environment } from '../../sandbox/environment'
import type { Ending } from './command'
import { NO_REQUEST, runCaptured } from './command-run'
import { RerunWatch } from './rerun-watch'
import type { Reset } from './reset'
import { endOf, keysOfCommand } from './standard-error'
import type { Upstreams } from './upstreams'

interface JobSetting {
  /** With its arguments filled in. */
  readonly command: readonly string[]
  readonly upstreams: Upstreams
  readonly environment: Environment
  /** What answers a job that has a stop. */
  readonly recording?: Omit<Rerun, 'from'>
  readonly reset?: Reset
}

/** Runs the user's command for an experiment. Nothing of it reaches the terminal, and nothing holds it. */
export function runJob(job: CommandJob, watch: JobWatch, setting: JobSetting): Promise<JobEnding> {
  const start = (): Promise<JobEnding> => startCommand(job, watch, setting)
  return setting.reset ? setting.reset.before(start, watch.signal) : start()
}

async function startCommand(
  job: CommandJob,
  { signal, onGrowth }: JobWatch,
  { command, upstreams, environment, recording }: JobSetting,
): Promise<JobEnding> {
  const { overlay, stop, timeoutMs } = job
  const givingUp = new AbortController()
  const warnings = new Set<string>()
  const warn = (message: string): void => void warnings.add(message)

  const onSession = (session: AttachedSession): void => {
    session.subscribe(() => {
      // A run pauses, and says why, where an edit has no place in it.
      const because = debugSlice.of(session.agent.state).pausedAt?.because
      if (because) givingUp.abort(because)
      onGrowth(session)
    })
  }

  const inputs = [setBreakpoints([]), ...(stop?.edits ?? []), controls.continue]
  const rerun = stop && recording && { ...recording, from: { length: stop.length, inputs } }
  const watch = watchFor(job, recording)

  const mustPause = (session: AttachedSession): boolean => {
    const end = watch?.atStop(session, run.target)
    if (!end) return false

    givingUp.abort(end.reason)
    // A request that is not yet in the log stays out of it.
    if (end.kind === 'over') session.client.arrivals.refuseAll(end.reason)
    return true
  }

  const run: AttachedRun = new AttachedRun({
    ...{ environment, command, overlay, rerun, onSession },
    mustPause: watch && mustPause,
    onProblem: warn,
  })

  const tooLong = `The command was stopped after ${timeoutMs.toLocaleString('en')} ms (timeoutMs).`
  const timer = setTimeout(() => givingUp.abort(tooLong), timeoutMs)
  const began = performance.now()

  const ending = await runCaptured(run, command, {
    ...{ upstreams, warn },
    signal: AbortSignal.any([signal, givingUp.signal]),
  }).finally(() => clearTimeout(timer))
  const ms = performance.now() - began

  signal.throwIfAborted()
  for (const session of run.sessions) onGrowth(session)

  const keys = keysOfCommand(run.keys.list)
  const stopped = givingUp.signal.aborted ? String(givingUp.signal.reason) : undefined
  const end = watch?.end
  const isFinished = end && end.kind !== 'diverged' && end.reason === stopped
  const fault = isFinished ? faultIn(run, { code: 0 }) : (stopped ?? faultIn(run, ending))
  const failure = fault
    ? [fault, ...warnings, ...endOf(ending.stderr, keys)].join('\n')
    : unmatchedIn(run)

  return {
    rootId: rootOf(run.sessions, ending.stdout)?.info.id,
    failure: keys.removeFrom(failure),
    ...(end?.kind === 'decided' && { endedEarly: true }),
    ms,
  }
}

function watchFor(
  { stop, rerun }: CommandJob,
  recording: JobSetting['recording'],
): RerunWatch | undefined {
  const recorded = recording?.sessions.find(({ info }) => info.id === recording.sessionId)
  return stop && rerun && recorded && new RerunWatch(rerun, recorded.log, stop.length)
}

function faultIn(run: AttachedRun, { code, error }: Ending): string | undefined {
  if (error) return error
  if (code !== 0) return `The command ended with exit code ${code}.`
  if (run.sessions.length === 0) return NO_REQUEST

  return run.isStillRecorded ? 'The command did not come to the stop.' : undefined
}

function unmatchedIn({ unmatched: [first] }: AttachedRun): string | undefined {
  return (
    first &&
    `"replace" found ${JSON.stringify(first.find)} in no system prompt or tool description that the command sent.`
  )
}
