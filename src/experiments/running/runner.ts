import type { AgentFile } from '../../formats/agent-file'
import { FileError } from '../../formats/file-error'
import { messageOf } from '../../lib/errors'
import type { Environment } from '../../sandbox/environment'
import { withMcpSchemas } from '../../tools/mcp/describe'
import type { RunCommand } from '../command/command-cell'
import { unknownToolIn } from '../grading/checks'
import { faultyScripts } from '../grading/script'
import type { Cell, Grid, Pairing } from '../grid'
import { gradesRecording } from '../reruns/recording'
import { hasWork } from '../results/report'
import { finishCell, type OnGrowth, type ResultStore } from './finish-cell'
import { conditionsIn } from './needs'
import { type Budget, budgetAfter, Pace } from './pace'
import type { Shared } from './unattended'

/** So many errors in a row mean a wrong key or a server that is down, and the rest would only fail too. */
const MAX_ERRORS_IN_A_ROW = 20

export interface RunOptions {
  readonly environment: Environment
  readonly store: ResultStore
  /** The user has allowed the tools that ask first. */
  readonly isApproved: boolean
  /** Abort it to cancel. */
  readonly stopping: AbortController
  readonly provider?: Shared['provider']
  readonly cells?: readonly Cell[]
  /** Without it, the runs of an experiment with a `command` can only be graded again. */
  readonly runCommand?: RunCommand
  readonly onGrowth?: OnGrowth
  /** A script that does not compile then leaves out only the cases that have it, unless that is all of them. */
  readonly skipsFaultyCases?: boolean
  /** For runs that share their turns with others. */
  readonly pace?: Pace
  /** For runs that share their cap with others. What stored runs took must be in it already. */
  readonly budget?: Budget
  /** Does a cell's work once its turn has come, or leaves it out. The work ends when the `stopping` that it is given aborts. */
  readonly supervise?: (
    cell: Cell,
    work: (stopping: AbortController) => Promise<void>,
  ) => Promise<void>
}

/** Runs the cells that have no result, and grades again those whose assertions changed. Gives why it stopped early. */
export async function runExperiment(
  grid: Grid,
  { store, cells = grid.cells, runCommand, onGrowth, skipsFaultyCases, ...options }: RunOptions,
): Promise<string | undefined> {
  if (grid.refusal) throw new FileError(grid.refusal)

  const { concurrency, cap, command } = grid.experiment
  const { environment, stopping } = options
  const shared: Shared = {
    ...options,
    pace: options.pace ?? new Pace(concurrency),
    budget:
      options.budget ??
      budgetAfter(
        cap,
        cells.flatMap(({ key }) => store.results.get(key) ?? []),
      ),
  }
  const agents = new Map<unknown, AgentFile>()
  const offered = new Set<string>()
  let errorsInARow = 0
  let sound = 0

  for (const condition of conditionsIn(grid)) environment.assertEnabled(condition)

  const faults = await scriptFaultsIn(grid, environment)
  const [firstFault] = faults.values()
  if (firstFault && (!skipsFaultyCases || grid.cells.every(({ pairing }) => faults.has(pairing))))
    throw new FileError(firstFault)

  for (const column of command || gradesRecording(grid.experiment) ? [] : grid.columns)
    agents.set(column, {
      ...column.agent,
      tools: await withMcpSchemas(column.agent.tools, environment),
    })

  const work = async (cell: Cell, ownStopping: AbortController): Promise<void> => {
    if (stopping.signal.aborted || faults.has(cell.pairing)) return

    const { status, reason, isBroken, waitsFor } = await finishCell(cell, {
      ...{ grid, store, runCommand, onGrowth, offered },
      agent: agents.get(cell.pairing.column) ?? cell.pairing.column.agent,
      shared: { ...shared, stopping: ownStopping },
    })
    if (!isBroken) sound++
    errorsInARow = status === 'error' && !waitsFor ? errorsInARow + 1 : 0
    if (errorsInARow >= MAX_ERRORS_IN_A_ROW)
      throw new Error(`Stopped after ${errorsInARow} errors in a row. ${reason}`)
  }

  const { supervise = (_, doWork) => doWork(stopping) } = options
  const left = cells.filter((cell) => hasWork(cell, store.results, options.isApproved))
  await shared.pace.limit.map(left, (cell) =>
    supervise(cell, (own) => work(cell, own)).catch((error: unknown) => stopping.abort(error)),
  )
  if (stopping.signal.aborted) return messageOf(stopping.signal.reason)

  const [skipped] = faults.keys()
  if (skipped) return `Case ${skipped.row + 1} was skipped: ${firstFault}`

  return command && sound === grid.cells.length ? neverOffered(grid, [...offered]) : undefined
}

/** A command's tools are known only from all its runs, since some offer a tool only after a hand-off. */
function neverOffered({ rows }: Grid, offered: readonly string[]): string | undefined {
  const checks = rows.flat().flatMap((pairing) => pairing.checks)
  const [name] = checks.flatMap((check) => unknownToolIn(check, offered) ?? [])

  return (
    name &&
    `An assertion names the tool "${name}", which no run of the command offered. To match any name, use "pattern".`
  )
}

/** The pairings that have a script which does not compile, each with the first such complaint. */
async function scriptFaultsIn(
  { cells }: Grid,
  { sandbox }: Environment,
): Promise<Map<Pairing, string>> {
  const pairings = [...new Set(cells.map(({ pairing }) => pairing))]
  const complaints = await faultyScripts(sandbox, [...new Set(pairings.flatMap(scriptsOf))])

  return new Map(
    pairings.flatMap((pairing) => {
      const [complaint] = scriptsOf(pairing).flatMap((code) => complaints.get(code) ?? [])
      return complaint ? [[pairing, complaint] as const] : []
    }),
  )
}

function scriptsOf({ checks }: Pairing): string[] {
  return checks.flatMap(({ type, value }) => (type === 'javascript' ? value : []))
}
