import type { CommandJob, JobEnding, JobWatch } from '../../attach/command-job'
import type { LogFile } from '../../formats/log-file'
import type { Log } from '../../log/log'
import { newLog } from '../../runtime/open-agent'
import { Trace } from '../../trace/trace'
import type { Cell, Grid, Pairing } from '../grid'
import { recordingOf } from '../reruns/recording'
import { Meter } from '../running/meter'
import { awaitTurn, type Shared } from '../running/unattended'
import { jobFor } from './command'
import { liveEventIn } from './command-outcome'

/** Starts the user's command, with `values` in its arguments. Only the command line can. */
export type RunCommand = (
  job: CommandJob,
  watch: JobWatch,
  values: Readonly<Record<string, string>>,
) => Promise<JobEnding>

/** The sessions of one run of a command. */
export interface RunSessions {
  readonly root: LogFile
  readonly others: readonly LogFile[]
}

interface CommandCell extends Omit<JobEnding, 'rootId'> {
  readonly sessions: RunSessions
  /** Where the root session leaves the recording, if it had one. */
  readonly from: number
}

/** Runs a cell as the user's command, within the experiment's pace and its cap. */
export async function runCommandCell(
  { pairing }: Cell,
  grid: Grid,
  shared: Shared,
  runCommand: RunCommand,
): Promise<CommandCell> {
  const { column, variables } = pairing
  const { budget, stopping } = shared
  const meters = new Map<Log, Meter>()
  const all: LogFile[] = []

  const onGrowth = ({ info, log }: LogFile): void => {
    const meter = meters.get(log) ?? new Meter(new Trace(log), 0, shared)
    if (!meters.has(log)) all.push({ info, log })
    meters.set(log, meter)

    // A run whose last request reaches the cap is still finished.
    const { reached } = budget
    const asksAgain = meter.read().some(({ type }) => type === 'request/start')
    if (reached && asksAgain) stopping.abort(new Error(reached))
  }

  await awaitTurn(shared)
  stopping.signal.throwIfAborted()

  const job = { ...jobFor(grid.experiment, column.variant), ...rerunOf(grid, pairing) }
  const { rootId, ...ending } = await runCommand(
    job,
    { signal: stopping.signal, onGrowth },
    variables,
  )

  // Every result has a log, also that of a command that asked nothing.
  const root = all.find(({ info }) => info.id === rootId) ?? {
    info: { id: crypto.randomUUID() },
    log: newLog(column.agent, Date.now()),
  }
  const others = all.filter((session) => session !== root)
  return { ...ending, sessions: { root, others }, from: liveEventIn(root.log)?.seq ?? 0 }
}

/** With `fromStep`, the recording answers up to that step, and not up to the end of the start. */
function rerunOf(
  { start }: Grid,
  { rerun, column, checks, variables }: Pairing,
): Partial<CommandJob> {
  if (!start || !rerun) return {}

  return {
    stop: { length: rerun.kept, edits: column.variant.edits ?? [] },
    rerun: { lastTurn: recordingOf(start).lastTurn, checks: [...checks], variables },
  }
}
