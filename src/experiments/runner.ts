import { fold } from '../agent/fold'
import { addInput } from '../agent/inbox'
import { controls } from '../debugger/state'
import { type AgentFile, agentIn, configure } from '../formats/agent-file'
import { FileError } from '../formats/file-error'
import type { Result } from '../formats/result'
import { messageOf } from '../lib/errors'
import { sameJson } from '../lib/json'
import type { Draft } from '../log/events'
import { Log } from '../log/log'
import { forkLog } from '../rerun/fork'
import { newLog } from '../runtime/open-agent'
import type { Environment } from '../sandbox/environment'
import { withMcpSchemas } from '../tools/mcp/describe'
import { Trace } from '../trace/trace'
import { grade } from './grade'
import type { Cell, Grid } from './grid'
import { conditionsIn } from './needs'
import { outcomeOf } from './outcome'
import { Budget, Pace } from './pace'
import { isDone } from './report'
import { assertScriptsCompile } from './script'
import { runUnattended, type Shared } from './unattended'

/** So many errors in a row mean a wrong key or a server that is down, and the rest would only fail too. */
const MAX_ERRORS_IN_A_ROW = 20
const MAX_OUTPUT_CHARS = 20_000

/** Where an experiment's runs are kept. */
export interface ResultStore {
  readonly results: ReadonlyMap<string, Result>
  /** Stores a run's log so far. */
  keep(cell: Cell, log: Log): Promise<void>
  /** Stores a result, with its log if the run is new. */
  put(cell: Cell, result: Result, log?: Log): Promise<void>
  logOf(key: string): Promise<Log>
}

interface RunOptions {
  readonly environment: Environment
  readonly store: ResultStore
  /** The user has allowed the tools that ask first. */
  readonly isApproved: boolean
  /** Abort it to cancel. */
  readonly stopping: AbortController
  readonly cells?: readonly Cell[]
}

/** Runs the cells that have no result, and grades again those whose assertions changed. Gives why it stopped early. */
export async function runExperiment(
  grid: Grid,
  { store, cells = grid.cells, ...options }: RunOptions,
): Promise<string | undefined> {
  if (grid.refusal) throw new FileError(grid.refusal)

  const { concurrency, cap, fallback } = grid.experiment
  const { environment, stopping } = options
  const shared: Shared = {
    ...options,
    fallback,
    pace: new Pace(concurrency),
    budget: new Budget(cap),
  }
  const agents = new Map<unknown, AgentFile>()
  let errorsInARow = 0

  for (const condition of conditionsIn(grid)) environment.assertEnabled(condition)
  await assertScriptsCompile(environment.sandbox, scriptsIn(grid))

  for (const column of grid.columns)
    agents.set(column, {
      ...column.agent,
      tools: await withMcpSchemas(column.agent.tools, environment),
    })

  for (const { key } of cells) {
    const { tokens = 0, cost } = store.results.get(key) ?? {}
    shared.budget.spend(tokens, cost)
  }

  const work = async (cell: Cell): Promise<void> => {
    if (stopping.signal.aborted) return

    const { status, reason } = await finishCell(cell, {
      grid,
      store,
      shared,
      agent: agents.get(cell.pairing.column) ?? cell.pairing.column.agent,
    })
    errorsInARow = status === 'error' ? errorsInARow + 1 : 0
    if (errorsInARow >= MAX_ERRORS_IN_A_ROW)
      throw new Error(`Stopped after ${errorsInARow} errors in a row. ${reason}`)
  }

  const left = cells.filter((cell) => !isDone(cell, store.results))
  await shared.pace.limit.map(left, (cell) =>
    work(cell).catch((error: unknown) => stopping.abort(error)),
  )
  return stopping.signal.aborted ? messageOf(stopping.signal.reason) : undefined
}

interface Context {
  readonly grid: Grid
  readonly store: ResultStore
  readonly shared: Shared
  readonly agent: AgentFile
}

async function finishCell(cell: Cell, context: Context): Promise<Result> {
  const { grid, store, shared } = context
  const { key, pairing } = cell
  const old = store.results.get(key)
  const isReused = old !== undefined && !old.isBroken

  const { trace, from, ms } = isReused
    ? { ...old, trace: new Trace(new Log((await store.logOf(key)).entries(0, old.to))) }
    : await runCell(cell, context)
  const { log } = trace
  const outcome = outcomeOf(trace, from)
  const { steps, tokens, cost } = outcome

  const ungraded = {
    ...{ key, from, to: log.length, ms, steps, tokens, cost },
    output: outcome.output.slice(0, MAX_OUTPUT_CHARS).toWellFormed(),
    calls: outcome.calls.map(({ name }) => name),
  }
  const put = async (result: Result): Promise<Result> => {
    await store.put(cell, result, isReused ? undefined : log)
    return result
  }

  try {
    return await put({
      ...ungraded,
      gradedBy: pairing.gradedBy,
      ...(await grade({
        ...outcome,
        pairing,
        trace,
        from,
        ms,
        shared,
        judge: grid.judge,
      })),
    })
  } catch (error) {
    // The run was paid for, so it is kept for its grading to be finished later.
    if (!isReused)
      await put({ ...ungraded, gradedBy: '', status: 'error', reason: 'Not graded yet.' })
    throw error
  }
}

async function runCell(
  cell: Cell,
  { grid, store, shared, agent }: Context,
): Promise<{ trace: Trace; from: number; ms: number }> {
  const { variables, prompt, column } = cell.pairing
  const { start, experiment } = grid
  const whole = { ...agent, variables }

  const log = start ? forkLog(start, start.length, Date.now()) : newLog(whole, Date.now())
  const from = log.length
  const isInTurn = start !== undefined && fold(start.events, []).turn !== undefined
  const message = prompt.trim() === '' ? [] : [addInput(isInTurn ? 'steer' : 'followup', prompt)]
  const inputs = start
    ? [...changesTo(start, whole), ...(column.variant.edits ?? []), ...message, controls.continue]
    : message

  const { trace, ms } = await runUnattended(
    { log, inputs, onlyReply: experiment.mode === 'reply', commit: () => store.keep(cell, log) },
    shared,
  )
  return { trace, from, ms }
}

function scriptsIn({ rows }: Grid): string[] {
  const checks = rows.flat().flatMap((pairing) => pairing.checks)
  return [...new Set(checks.flatMap(({ type, value }) => (type === 'javascript' ? value : [])))]
}

/** Only what differs is set, since setting `files` again would undo what the run has written. */
function changesTo(start: Log, agent: AgentFile): Draft[] {
  const old = new Map(Object.entries(agentIn(fold(start.events, []).config)))
  const changed = Object.entries(agent).filter(([key, value]) => !sameJson(value, old.get(key)))

  return changed.length > 0 ? [configure(Object.fromEntries(changed))] : []
}
