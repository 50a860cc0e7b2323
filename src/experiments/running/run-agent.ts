import { fold } from '../../agent/fold'
import { addInput } from '../../agent/inbox'
import { success } from '../../agent/tool'
import { controls } from '../../debugger/state'
import { type AgentFile, agentIn, configure } from '../../formats/agent-file'
import { mockFor, type NamedCall } from '../../formats/mocks'
import type { Result } from '../../formats/result'
import { sameJson } from '../../lib/json'
import type { Draft, ToolOutput } from '../../log/events'
import type { Log } from '../../log/log'
import { forkLog } from '../../rerun/fork'
import { newLog } from '../../runtime/open-agent'
import { mockedOutput } from '../../tools/mock'
import type { Trace } from '../../trace/trace'
import type { Grid, Pairing } from '../grid'
import { digestOfMock, withCaseMocks } from '../mocks'
import { Speaker } from './speaker'
import { historyInput, runUnattended, type Shared } from './unattended'

/** A run as far as it has come. */
export interface AgentRun extends Pick<Result, 'waitsFor' | 'usedMocks' | 'userSpend'> {
  readonly trace: Trace
  readonly from: number
  readonly ms: number
  /** Why it says nothing about the agent, where its log does not show that. */
  readonly failure?: string
}

interface AgentJob {
  readonly grid: Grid
  readonly pairing: Pairing
  /** The column's agent, with the schemas of its servers' tools. */
  readonly agent: AgentFile
  /** A parked run to go on with. */
  readonly parked: AgentRun | undefined
  readonly commit: (log: Log) => Promise<void>
  readonly onGrowth: (log: Log, from: number) => void
}

/** Runs our own loop on a case, to its end or to a call that has no result. */
export async function runAgent(job: AgentJob, shared: Shared): Promise<AgentRun> {
  const { grid, pairing, parked } = job
  const { mode, fallback } = grid.experiment
  const { conversation, mocks, sharedMocks } = pairing
  const { log, inputs } = parked ? { log: parked.trace.log, inputs: [] } : opening(job)
  const from = parked?.from ?? log.length
  const speaker = conversation && new Speaker(conversation, shared, parked?.userSpend)
  const used = new Set(parked?.usedMocks)

  const resultFor = (call: NamedCall): ToolOutput | undefined => {
    // The case's own are in its tools too, but a call can wait at the start from before that.
    const own = mockFor(mocks, call)
    const mock = own ?? mockFor(sharedMocks.list, call)
    if (!mock) return fallback === undefined ? undefined : success(fallback)

    if (!own) used.add(digestOfMock(mock))
    return mockedOutput(mock)
  }

  const { trace, ms, waitsFor } = await runUnattended(
    {
      ...{ log, inputs, resultFor, onlyReply: mode === 'reply' },
      nextTurn: speaker && ((soFar) => speaker.nextTurn(soFar)),
      commit: () => job.commit(log),
      onGrowth: () => job.onGrowth(log, from),
    },
    shared,
  )
  return {
    ...{ trace, from, waitsFor },
    ms: ms + (parked?.ms ?? 0),
    usedMocks: used.size > 0 ? [...used] : undefined,
    userSpend: speaker?.spend,
    failure: speaker?.failure,
  }
}

/** A new run's log, and its first input. The turns of a conversation come from its speaker. */
function opening({ grid: { start }, pairing, agent }: AgentJob): { log: Log; inputs: Draft[] } {
  const { variables, prompt, column, conversation, mocks } = pairing
  const whole = { ...agent, variables, tools: withCaseMocks(agent.tools, mocks) }

  if (!start) {
    const inputs = conversation
      ? historyInput(conversation.history)
      : [addInput('followup', prompt)]
    return { log: newLog(whole, Date.now()), inputs }
  }

  const { config, turn } = fold(start.events, [])
  const message = prompt.trim() === '' ? [] : [addInput(turn ? 'steer' : 'followup', prompt)]
  const edits = column.variant.edits ?? []
  return {
    log: forkLog(start, start.length, Date.now()),
    inputs: [...changesTo(agentIn(config), whole), ...edits, ...message, controls.continue],
  }
}

/** Only what differs is set, since setting `files` again would undo what the run has written. */
function changesTo(recorded: AgentFile, agent: AgentFile): Draft[] {
  const old = new Map(Object.entries(recorded))
  const changed = Object.entries(agent).filter(([key, value]) => !sameJson(value, old.get(key)))

  return changed.length > 0 ? [configure(Object.fromEntries(changed))] : []
}
