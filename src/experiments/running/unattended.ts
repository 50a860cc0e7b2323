import type { Agent } from '../../agent/agent'
import { cancel } from '../../agent/inbox'
import { next } from '../../agent/next'
import type { Host } from '../../agent/plugin'
import { argumentsToRun, type Call, heldCalls, type State } from '../../agent/state'
import { debugSlice } from '../../debugger/state'
import { stopAt } from '../../debugger/stops'
import type { NamedCall } from '../../formats/mocks'
import { sleep } from '../../lib/abort'
import type { Draft, EndReason, PastCall, ToolOutput } from '../../log/events'
import type { Log } from '../../log/log'
import type { Message } from '../../log/message'
import { AT_THE_END } from '../../log/surface'
import { simulateCall } from '../../plugins/simulate'
import { createHost, openAgent } from '../../runtime/open-agent'
import type { Environment } from '../../sandbox/environment'
import { simulatorMs } from '../../trace/simulation'
import { Trace } from '../../trace/trace'
import type { RecordedResults } from '../reruns/recorded-results'
import { Meter } from './meter'
import type { Budget, Pace } from './pace'

const STOPPED = 'The experiment was stopped.'

/** What the runs of one experiment share. */
export interface Shared {
  readonly environment: Environment
  readonly pace: Pace
  readonly budget: Budget
  readonly stopping: AbortController
  readonly isApproved: boolean
  /** In place of the real providers. */
  readonly provider?: Host['provider']
}

/** Takes a run through several turns, and says when it ends. */
export interface Guide {
  /** The trace of the run's log, which the run keeps up to date. */
  readonly trace: Trace
  readonly results: RecordedResults
  /** Asked within a turn. The run is then paused where it stands. */
  isDecided(): boolean
  /** Asked between turns. */
  isOver(state: State): boolean
  /** Gives the agent any input that is due at this stop. */
  sendDue(agent: Agent): void
  examplesFor(call: NamedCall): PastCall[]
}

interface Job {
  readonly log: Log
  readonly inputs: readonly Draft[]
  /** Stop at the model's next reply. */
  readonly onlyReply?: boolean
  /** Asked whenever the agent is ready for a turn: after inputs that start none, and after one that completed. */
  readonly nextTurn?: (trace: Trace) => Promise<readonly Draft[] | undefined>
  /** The result of a call that waits for a person. With none, the run rests at that call. */
  readonly resultFor?: (call: NamedCall) => ToolOutput | undefined
  /** A model makes up the results that `resultFor` does not give. */
  readonly simulates?: boolean
  /** Without one, a run rests after each turn. */
  readonly guide?: Guide
  readonly commit?: () => Promise<void>
  readonly onGrowth?: () => void
}

interface Rested {
  readonly trace: Trace
  /** The time that the agent took, without waits for rate limits, retries, simulated results and the next turn. */
  readonly ms: number
  readonly waitsFor: NamedCall | undefined
  /** That call would run if it were approved. */
  readonly awaitsApproval: boolean
  /** Its guide ended it within a turn. */
  readonly endedEarly: boolean
}

/** The input that puts earlier messages before a run's own. They are no steps of it. */
export function historyInput(history: readonly Message[]): Draft[] {
  const messages = history.map((message) => ({ message }))
  const data = { ...AT_THE_END, messages, reason: 'history' }
  return messages.length > 0 ? [{ type: 'surface/replace', data }] : []
}

/** Runs an agent with nobody there, until it has no more to do. */
export async function runUnattended(job: Job, shared: Shared): Promise<Rested> {
  const { log, onlyReply, nextTurn, guide, commit, onGrowth } = job
  const { environment, stopping } = shared
  const trace = guide?.trace ?? new Trace(log)
  const from = log.length
  const meter = new Meter(trace, from, shared)
  let ms = 0
  let hasReplied = false
  let endedEarly = false
  let ending: EndReason | undefined

  const wait = async (length: number, signal: AbortSignal): Promise<void> => {
    const began = performance.now()
    await sleep(length, signal).finally(() => {
      ms -= performance.now() - began
    })
  }

  const follow = (): void => {
    for (const { type, data, input } of meter.read()) {
      hasReplied ||= type === 'assistant/message' && !input
      if (type === 'turn/end') ending = data.reason
    }
  }

  const isOver = (state: State): boolean => {
    if (!guide || state.turn) return !guide && ending !== undefined
    if (guide.isOver(state)) return true

    // Between turns there is none for a cancel to end.
    if (stopping.signal.aborted) ending = { kind: 'aborted', message: STOPPED }
    return stopping.signal.aborted
  }

  const gate = async (agent: Agent): Promise<boolean> => {
    const { state, plugins } = agent
    follow()
    if (isOver(state) || debugSlice.of(state).pausedAt) return false
    if (state.turn?.closing) {
      guide?.sendDue(agent)
      return true
    }

    const hasItsReply = onlyReply && hasReplied
    endedEarly = !onlyReply && state.turn !== undefined && guide?.isDecided() === true
    // Also before an early end, so that a run which is taken up again has had all that came by then.
    if (!hasItsReply) guide?.sendDue(agent)

    if (hasItsReply || endedEarly) {
      agent.input({
        type: 'debug/pause',
        data: stopAt(state, plugins) ?? { name: 'after response' },
      })
      return false
    }

    const answers = heldCalls(state).flatMap((call) => answer(call, job, shared))
    if (answers.length > 0) agent.input(...answers)
    if (next(state, plugins)?.name !== 'send') return true

    await awaitTurn(shared, wait)
    return true
  }

  stopping.signal.throwIfAborted()
  const host = createHost(environment, commit)
  const agent = openAgent(log, {
    environment,
    gate,
    outermost: guide?.results.plugin,
    host: { ...host, provider: shared.provider ?? host.provider, sleep: wait },
  })
  if (onGrowth) agent.subscribe(onGrowth)

  /** Gives whether the agent is then ready for a turn. */
  const runOn = async (inputs: readonly Draft[]): Promise<boolean> => {
    const began = performance.now()
    stopping.signal.throwIfAborted()
    ending = undefined
    await settle(agent, inputs, stopping.signal)
    ms += performance.now() - began
    return isReady()
  }

  const isReady = (): boolean => {
    if (ending?.message === STOPPED) throw stopping.signal.reason
    return !agent.state.turn && (ending?.kind ?? 'completed') === 'completed'
  }

  let goesOn = await runOn(job.inputs)
  while (goesOn) {
    const inputs = await nextTurn?.(trace)
    goesOn = inputs !== undefined && (await runOn([...withoutQueued(agent.state), ...inputs]))
  }

  const [held] = heldCalls(agent.state)
  ms = Math.max(0, ms - simulatorMs(trace, from))
  const awaitsApproval = held?.decision?.kind === 'ask'
  return { trace, ms, endedEarly, awaitsApproval, waitsFor: held && asCalled(held) }
}

async function settle(agent: Agent, inputs: readonly Draft[], signal: AbortSignal): Promise<void> {
  const stop = (): void => agent.input(cancel(STOPPED))

  signal.addEventListener('abort', stop)
  agent.input(...inputs)
  await agent.settled().finally(() => signal.removeEventListener('abort', stop))
}

/** A follow-up that a hook has queued would take the place of the turn that is to come. */
function withoutQueued({ inbox }: State): Draft[] {
  return inbox.items
    .filter(({ kind }) => kind === 'followup')
    .map(({ id }) => ({ type: 'inbox/remove', data: { id } }))
}

/** Waits out a rate limit, and stops the experiment if it has reached its cap. */
export async function awaitTurn({ pace, budget, stopping }: Shared, wait = sleep): Promise<void> {
  while (Date.now() < pace.notBefore && !stopping.signal.aborted)
    await wait(pace.notBefore - Date.now(), stopping.signal).catch(() => {})

  if (budget.reached) stopping.abort(new Error(budget.reached))
}

function answer(call: Call, job: Job, { isApproved }: Shared): Draft[] {
  const { id: callId, decision } = call
  if (decision?.kind !== 'ask') return standIn(call, job)

  // A denial would change what a rerun measures. And whoever asks for simulated results does not expect a real refund.
  const mayRun = isApproved && !job.simulates
  if (!job.guide || mayRun)
    return [{ type: 'approval/answer', data: { callId, approved: isApproved } }]

  const wait: Draft = {
    type: 'tool/decision',
    data: { callId, decision: { ...decision, kind: 'wait' } },
  }
  const result = standIn(call, job)
  return result.length > 0 ? [wait, ...result] : []
}

/** The input that gives a call a recorded, mocked or simulated result, if it can have one. */
function standIn(call: Call, { resultFor, simulates, guide }: Job): Draft[] {
  const result = guide?.results.outputFor(call.id) ?? resultFor?.(asCalled(call))
  if (result)
    return [
      { type: 'tool/decision', data: { callId: call.id, decision: { kind: 'answer', ...result } } },
    ]

  return simulates ? [simulateCall(call, guide?.examplesFor(asCalled(call)))] : []
}

/** With the arguments that the tool would be given, after any hook. */
function asCalled(call: Call): NamedCall {
  return { name: call.name, arguments: argumentsToRun(call) }
}
