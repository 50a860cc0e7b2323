import type { AgentFile } from '../../formats/agent-file'
import type { LogFile } from '../../formats/log-file'
import type { Result } from '../../formats/result'
import { Log } from '../../log/log'
import { Trace } from '../../trace/trace'
import { type RunCommand, type RunSessions, runCommandCell } from '../command/command-cell'
import { commandOutcomeOf, commandRerunOutcomeOf, toolsOffered } from '../command/command-outcome'
import { hasSeveralTurns } from '../conversation'
import { grade } from '../grading/grade'
import type { Cell, Grid, Pairing } from '../grid'
import { describeWait, isOutdated } from '../mocks'
import { gradesRecording, recordingOf } from '../reruns/recording'
import { replyAt } from '../reruns/reply-at'
import { rerunOutcomeOf } from '../reruns/rerun-outcome'
import { isUnrun } from '../results/report'
import { inTurns, outcomeOf } from './outcome'
import { type AgentRun, runAgent } from './run-agent'
import { simulationOf } from './simulation'
import { shortTurnsOf } from './transcript'
import type { Shared } from './unattended'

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
interface Finished extends AgentRun {
  /** Only a command has these. */
  readonly others?: readonly LogFile[]
  readonly sessions?: RunSessions
}

/** Runs a cell, unless a sound run of it is stored, and grades it. */
export async function finishCell(cell: Cell, context: Context): Promise<Result> {
  const { grid, store, shared, offered } = context
  const { key, pairing } = cell
  const reused = isUnrun(cell, store.results) ? undefined : store.results.get(key)

  const run = reused ? await reopen(reused, store) : await runCell(cell, context)
  const { trace, from, ms, others, sessions, failure, waitsFor, usedMocks, userSpend } = run
  const { log } = trace
  const otherLogs = others?.map((other) => other.log)
  const whole = otherLogs ? commandOutcomeOf(trace, from, otherLogs) : outcomeOf(trace, from)
  const isInTurns = hasSeveralTurns(pairing.conversation)
  const outcome = isInTurns ? inTurns(whole, trace) : whole
  const { steps, tokens, cost } = outcome
  const { fromStep } = grid.experiment
  // A rerun spent only its own part, and is graded on the whole session.
  const asRerun = fromStep ? asRerunOf(run, pairing) : undefined
  const seen = asRerun ?? outcome
  const firstReply = fromStep ? replyAt(trace, fromStep) : undefined

  for (const tool of otherLogs ? [log, ...otherLogs].flatMap(toolsOffered) : []) offered.add(tool)

  const ungraded = {
    ...{ key, from, to: log.length, ms, steps, tokens, cost },
    output: seen.output.slice(0, MAX_OUTPUT_CHARS).toWellFormed(),
    calls: outcome.calls.map(({ name }) => name),
    ...(isInTurns && { turns: shortTurnsOf(trace) }),
    ...(asRerun && { fromStep, decidedAt: asRerun.rerun.decidedAt }),
    ...(firstReply && { firstReply }),
    ...(run.endedEarly && { endedEarly: true }),
    ...(waitsFor && { waitsFor }),
    ...(run.awaitsApproval && { awaitsApproval: true }),
    ...(usedMocks && { usedMocks }),
    ...(userSpend && { userSpend }),
    ...simulationOf(trace, from, pairing.sharedMocks),
    ...(others && { others: others.map(({ info: { id, name = '' } }) => ({ id, name })) }),
  }
  const put = async (graded: Result): Promise<Result> => {
    // The user may have given their verdict while the run was being graded again.
    const overruled = reused && store.results.get(key)?.overruled
    const result = overruled ? { ...graded, overruled } : graded

    await store.put(cell, result, reused ? undefined : log, sessions)
    return result
  }

  try {
    return await put({
      ...ungraded,
      gradedBy: pairing.gradedBy,
      ...(await grade({
        ...seen,
        broken: waitsFor ? describeWait(waitsFor, run.awaitsApproval) : (failure ?? seen.broken),
        pairing,
        trace,
        from: asRerun ? 0 : from,
        ms,
        shared,
        judge: grid.judge,
      })),
    })
  } catch (error) {
    // The run was paid for, so it is kept for its grading to be finished later.
    if (!reused)
      await put({ ...ungraded, gradedBy: '', status: 'error', reason: 'Not graded yet.' })
    throw error
  }
}

function asRerunOf(run: Finished, pairing: Pairing): ReturnType<typeof rerunOutcomeOf> {
  return run.others
    ? commandRerunOutcomeOf(run, pairing)
    : rerunOutcomeOf(run.trace, run.from, pairing)
}

async function reopen(
  { key, from, to, ms, others, usedMocks, userSpend, endedEarly }: Result,
  store: ResultStore,
): Promise<Finished> {
  const log = new Log((await store.logOf(key)).entries(0, to))
  const opened = others?.map(async (info) => ({ info, log: await store.logOf(key, info.id) }))

  return {
    trace: new Trace(log),
    from,
    ms,
    usedMocks,
    userSpend,
    endedEarly,
    others: opened && (await Promise.all(opened)),
  }
}

async function runCell(cell: Cell, context: Context): Promise<Finished> {
  const { grid, shared, runCommand, onGrowth } = context
  if (grid.start && gradesRecording(grid.experiment))
    return { trace: recordingOf(grid.start).trace, from: grid.start.length, ms: 0 }

  if (!grid.experiment.command) return runOwnLoop(cell, context)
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

/** A parked run goes on from its stored log, so that no request is paid for twice. */
async function runOwnLoop(cell: Cell, context: Context): Promise<Finished> {
  const { grid, store, shared, agent, onGrowth } = context
  const { key, pairing } = cell
  const old = store.results.get(key)
  const canGoOn =
    (old?.waitsFor || (old?.endedEarly && !old.isBroken)) && !isOutdated(old, pairing.sharedMocks)

  return runAgent(
    {
      ...{ grid, pairing, agent },
      parked: canGoOn ? await reopen(old, store) : undefined,
      commit: (log) => store.keep(cell, log),
      onGrowth: (log, from) => onGrowth?.(cell, log, from),
    },
    shared,
  )
}
