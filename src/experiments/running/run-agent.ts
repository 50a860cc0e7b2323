import { fold } from '../../agent/fold'
import { addInput } from '../../agent/inbox'
import { success } from '../../agent/tool'
import { controls } from '../../debugger/state'
import { type AgentFile, agentIn } from '../../formats/agent-file'
import { mockFor, type NamedCall } from '../../formats/mocks'
import type { Result } from '../../formats/result'
import type { Draft, ToolOutput } from '../../log/events'
import type { Log } from '../../log/log'
import { forkLog } from '../../rerun/fork'
import { newLog } from '../../runtime/open-agent'
import { mockedOutput } from '../../tools/mock'
import type { Trace } from '../../trace/trace'
import type { Grid, Pairing } from '../grid'
import { digestOfMock, withCaseMocks } from '../mocks'
import { changesTo } from '../overlay'
import { recordingOf } from '../reruns/recording'
import { Rerun } from '../reruns/rerun'
import { switchInput } from './simulation'
import { Speaker } from './speaker'
import { historyInput, runUnattended, type Shared } from './unattended'

/** A run as far as it has come. */
export interface AgentRun
  extends Pick<Result, 'waitsFor' | 'awaitsApproval' | 'usedMocks' | 'userSpend' | 'endedEarly'> {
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
  /** A run to go on with: one that is parked, or a rerun that ended early. */
  readonly parked: AgentRun | undefined
  readonly commit: (log: Log) => Promise<void>
  readonly onGrowth: (log: Log, from: number) => void
}

/** Runs our own loop on a case, to its end or to a call that has no result. */
export async function runAgent(job: AgentJob, shared: Shared): Promise<AgentRun> {
  const { grid, pairing, parked } = job
  const { mode, fallback } = grid.experiment
  const { conversation, mocks, sharedMocks } = pairing
  const { log, inputs, from, guide } = opening(job)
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

  const { trace, ms, waitsFor, awaitsApproval, endedEarly } = await runUnattended(
    {
      ...{ log, guide, resultFor, onlyReply: mode === 'reply' },
      inputs: [...(parked ? switchInput(parked.trace.head, sharedMocks) : []), ...inputs],
      simulates: sharedMocks.simulates,
      nextTurn: speaker && ((soFar) => speaker.nextTurn(soFar)),
      commit: () => job.commit(log),
      onGrowth: () => job.onGrowth(log, from),
    },
    shared,
  )
  const isParked = waitsFor !== undefined && !guide?.isAsFarAsRecorded(waitsFor)

  return {
    ...{ trace, from, endedEarly },
    ...(isParked && { waitsFor, awaitsApproval }),
    ms: ms + (parked?.ms ?? 0),
    usedMocks: used.size > 0 ? [...used] : undefined,
    userSpend: speaker?.spend,
    failure: speaker?.failure,
  }
}

interface Opening {
  readonly log: Log
  readonly from: number
  readonly inputs: readonly Draft[]
  readonly guide?: Rerun
}

/** A run's log, and its first input. The turns of a conversation come from its speaker. */
function opening({ grid, pairing, agent, parked }: AgentJob): Opening {
  const { start } = grid
  const { variables, prompt, column, conversation, mocks, rerun } = pairing
  const whole = { ...agent, variables, tools: withCaseMocks(agent.tools, mocks) }

  if (start && rerun) {
    const [recording, stored] = [recordingOf(start), parked?.trace]
    const guide = new Rerun({ recording, start: rerun, pairing, agent: whole, stored })
    return { log: guide.trace.log, from: guide.from, inputs: guide.inputs, guide }
  }
  if (parked) return { log: parked.trace.log, from: parked.from, inputs: [] }

  if (!start) {
    const inputs = conversation
      ? historyInput(conversation.history)
      : [addInput('followup', prompt)]
    const log = newLog(whole, Date.now())
    return { log, from: log.length, inputs }
  }

  const { config, turn } = fold(start.events, [])
  const message = prompt.trim() === '' ? [] : [addInput(turn ? 'steer' : 'followup', prompt)]
  const edits = column.variant.edits ?? []
  const log = forkLog(start, start.length, Date.now())
  return {
    log,
    from: log.length,
    inputs: [...changesTo(agentIn(config), whole), ...edits, ...message, controls.continue],
  }
}
