import type { Agent } from '../agent/agent'
import { cancel } from '../agent/inbox'
import { next } from '../agent/next'
import { type Call, heldCalls } from '../agent/state'
import { failure, success } from '../agent/tool'
import { debugSlice } from '../debugger/state'
import { stopAt } from '../debugger/stops'
import { sleep } from '../lib/abort'
import type { Draft, EndReason } from '../log/events'
import type { Log } from '../log/log'
import { createHost, openAgent } from '../runtime/open-agent'
import type { Environment } from '../sandbox/environment'
import { Trace } from '../trace/trace'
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
  readonly fallback: string | undefined
}

interface Turn {
  readonly log: Log
  readonly inputs: readonly Draft[]
  /** Stop at the model's next reply. */
  readonly onlyReply?: boolean
  readonly commit?: () => Promise<void>
  readonly onGrowth?: () => void
}

/** Runs one turn with nobody there. `ms` is the time that it took, without waits for rate limits and retries. */
export async function runUnattended(
  { log, inputs, onlyReply, commit, onGrowth }: Turn,
  shared: Shared,
): Promise<{ trace: Trace; ms: number }> {
  const { environment, stopping } = shared
  const trace = new Trace(log)
  const began = performance.now()
  const meter = new Meter(trace, log.length, shared)
  let waitedMs = 0
  let hasReplied = false
  let ending: EndReason | undefined

  const wait = async (ms: number, signal: AbortSignal): Promise<void> => {
    const from = performance.now()
    await sleep(ms, signal).finally(() => {
      waitedMs += performance.now() - from
    })
  }

  const follow = (): void => {
    for (const { type, data, input } of meter.read()) {
      hasReplied ||= type === 'assistant/message' && !input
      if (type === 'turn/end') ending = data.reason
    }
  }

  const gate = async (agent: Agent): Promise<boolean> => {
    const { state, plugins } = agent
    follow()
    if (ending || debugSlice.of(state).pausedAt) return false
    if (state.turn?.closing) return true

    if (onlyReply && hasReplied) {
      agent.input({
        type: 'debug/pause',
        data: stopAt(state, plugins) ?? { name: 'after response' },
      })
      return false
    }

    for (const call of heldCalls(state)) agent.input(answer(call, shared))
    if (next(state, plugins)?.name !== 'send') return true

    await awaitTurn(shared, wait)
    return true
  }

  stopping.signal.throwIfAborted()
  const agent = openAgent(log, {
    environment,
    gate,
    host: { ...createHost(environment, commit), sleep: wait },
  })
  const stop = (): void => agent.input(cancel(STOPPED))

  if (onGrowth) agent.subscribe(onGrowth)
  stopping.signal.addEventListener('abort', stop)
  agent.input(...inputs)
  await agent.settled().finally(() => stopping.signal.removeEventListener('abort', stop))

  if (ending?.message === STOPPED) throw stopping.signal.reason
  return { trace, ms: performance.now() - began - waitedMs }
}

/** Waits out a rate limit, and stops the experiment if it has reached its cap. */
export async function awaitTurn({ pace, budget, stopping }: Shared, wait = sleep): Promise<void> {
  while (Date.now() < pace.notBefore && !stopping.signal.aborted)
    await wait(pace.notBefore - Date.now(), stopping.signal).catch(() => {})

  if (budget.reached) stopping.abort(new Error(budget.reached))
}

function answer({ id: callId, decision }: Call, { isApproved, fallback }: Shared): Draft {
  if (decision?.kind === 'ask')
    return { type: 'approval/answer', data: { callId, approved: isApproved } }

  const result =
    fallback === undefined ? failure('Nobody is there to give this result.') : success(fallback)
  return { type: 'tool/decision', data: { callId, decision: { kind: 'answer', ...result } } }
}
