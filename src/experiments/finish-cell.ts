import { fold } from '../agent/fold'
import { addInput } from '../agent/inbox'
import { controls } from '../debugger/state'
import { type AgentFile, agentIn, configure } from '../formats/agent-file'
import type { LogFile } from '../formats/log-file'
import type { Result } from '../formats/result'
import { sameJson } from '../lib/json'
import type { Draft } from '../log/events'
import { Log } from '../log/log'
import { forkLog } from '../rerun/fork'
import { newLog } from '../runtime/open-agent'
import { Trace } from '../trace/trace'
import { type RunCommand, type RunSessions, runCommandCell } from './command-cell'
import { commandOutcomeOf, toolsOffered } from './command-outcome'
import { grade } from './grade'
import type { Cell, Grid } from './grid'
import { outcomeOf } from './outcome'
import { runUnattended, type Shared } from './unattended'

const MAX_OUTPUT_CHARS = 20_000

/** Where an experiment's runs are kept. */
export interface ResultStore {
  readonly results: ReadonlyMap<string, Result>
  /** Stores a run's log so far. */
  keep(cell: Cell, log: Log): Promise<void>
  /** Stores a result, with its log if the run is new. That of a command comes with all its sessions. */
  put(cell: Cell, result: Result, log?: Log, sessions?: RunSessions): Promise<void>
  /** With `other`, that of one of the result's other sessions. */
  logOf(key: string, other?: string): Promise<Log>
}

/**
 * Called whenever a running cell's log has grown, for each streamed chunk too, so it must be quick. The
 * run's own part begins at the seq `from`. A command calls it with the log of each of its sessions.
 */
export type OnGrowth = (cell: Cell, log: Log, from: number) => void

interface Context {
  readonly grid: Grid
  readonly store: ResultStore
  readonly shared: Shared
  readonly agent: AgentFile
  readonly runCommand: RunCommand | undefined
  readonly onGrowth: OnGrowth | undefined
  /** Collects the tools that a command's requests offer. */
  readonly offered: Set<string>
}

/** A run that is ready to be graded. */
interface Finished {
  readonly trace: Trace
  readonly from: number
  readonly ms: number
  /** Only a command has these. */
  readonly others?: readonly LogFile[]
  readonly sessions?: RunSessions
  readonly failure?: string
}

/** Runs a cell, unless a sound run of it is stored, and grades it. */
export async function finishCell(cell: Cell, context: Context): Promise<Result> {
  const { grid, store, shared, offered } = context
  const { key, pairing } = cell
  const old = store.results.get(key)
  const isReused = old !== undefined && !old.isBroken

  const run = isReused ? await reopen(old, store) : await runCell(cell, context)
  const { trace, from, ms, others, sessions, failure } = run
  const { log } = trace
  const otherLogs = others?.map((other) => other.log)
  const outcome = otherLogs ? commandOutcomeOf(trace, from, otherLogs) : outcomeOf(trace, from)
  const { steps, tokens, cost } = outcome

  for (const tool of otherLogs ? [log, ...otherLogs].flatMap(toolsOffered) : []) offered.add(tool)

  const ungraded = {
    ...{ key, from, to: log.length, ms, steps, tokens, cost },
    output: outcome.output.slice(0, MAX_OUTPUT_CHARS).toWellFormed(),
    calls: outcome.calls.map(({ name }) => name),
    ...(others && { others: others.map(({ info: { id, name = '' } }) => ({ id, name })) }),
  }
  const put = async (result: Result): Promise<Result> => {
    await store.put(cell, result, isReused ? undefined : log, sessions)
    return result
  }

  try {
    return await put({
      ...ungraded,
      gradedBy: pairing.gradedBy,
      ...(await grade({
        ...outcome,
        broken: failure ?? outcome.broken,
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

async function reopen(
  { key, from, to, ms, others }: Result,
  store: ResultStore,
): Promise<Finished> {
  const log = new Log((await store.logOf(key)).entries(0, to))
  const opened = others?.map(async (info) => ({ info, log: await store.logOf(key, info.id) }))

  return { trace: new Trace(log), from, ms, others: opened && (await Promise.all(opened)) }
}

async function runCell(cell: Cell, context: Context): Promise<Finished> {
  const { grid, shared, runCommand, onGrowth } = context
  if (!grid.experiment.command) return runAgent(cell, context)
  if (!runCommand) throw new Error('Nothing here may start the command.')

  const run = await runCommandCell(cell, grid, shared, (job, watch, values) => {
    const follow = (session: LogFile): void => {
      watch.onGrowth(session)
      onGrowth?.(cell, session.log, 0)
    }
    return runCommand(job, { ...watch, onGrowth: follow }, values)
  })
  return { ...run, trace: new Trace(run.sessions.root.log), others: run.sessions.others }
}

async function runAgent(cell: Cell, context: Context): Promise<Finished> {
  const { grid, store, shared, agent, onGrowth } = context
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
    {
      ...{ log, inputs, onlyReply: experiment.mode === 'reply' },
      commit: () => store.keep(cell, log),
      onGrowth: () => onGrowth?.(cell, log, from),
    },
    shared,
  )
  return { trace, from, ms }
}

/** Only what differs is set, since setting `files` again would undo what the run has written. */
function changesTo(start: Log, agent: AgentFile): Draft[] {
  const old = new Map(Object.entries(agentIn(fold(start.events, []).config)))
  const changed = Object.entries(agent).filter(([key, value]) => !sameJson(value, old.get(key)))

  return changed.length > 0 ? [configure(Object.fromEntries(changed))] : []
}
