import type { State } from '../../agent/state'
import { configure } from '../../formats/agent-file'
import { mockFor, type NamedCall } from '../../formats/mocks'
import type { Result } from '../../formats/result'
import type { Draft } from '../../log/events'
import { totalTokens } from '../../log/request'
import { isSimulating } from '../../plugins/simulate'
import { isSimulated } from '../../trace/calls'
import { spendSince } from '../../trace/simulation'
import { type CallSpan, isOver } from '../../trace/span'
import { wholeCost } from '../../trace/spend'
import type { Trace } from '../../trace/trace'
import type { SharedMocks } from '../mocks'

type Simulation = Pick<Result, 'simulated' | 'unmocked' | 'simulatorSpend'>

/** What a run's result says of simulated tool results. It is empty for a run that had none. */
export function simulationOf(trace: Trace, from: number, mocks: SharedMocks): Simulation {
  const calls = trace.spans
    .filter((span) => span.kind === 'call')
    .filter((span) => !isOver(span, from))
  const simulated = calls.filter((span) => isSimulated(span, Infinity)).length

  // A run must not be outdated as it ends, so this leaves out what the recording had simulated by itself.
  const asked = mocks.simulates ? calls.flatMap((span) => askedOfSimulator(span, from)) : []
  const unmocked = asked.filter((call) => !mockFor(mocks.list, call))

  const { simulator } = spendSince(trace, from)
  const tokens = totalTokens(simulator)

  return {
    ...(simulated > 0 && { simulated }),
    ...(unmocked.length > 0 && { unmocked }),
    ...(tokens > 0 && { simulatorSpend: { tokens, cost: wholeCost(simulator) } }),
  }
}

function askedOfSimulator({ start, events }: CallSpan, from: number): NamedCall[] {
  return events.flatMap(({ type, data, seq }) =>
    seq >= from && type === 'tool/decision' && data.decision.kind === 'simulate'
      ? { name: start.data.name, arguments: data.decision.arguments }
      : [],
  )
}

/** The input for a run that is taken up again, if the switch has been changed since it stopped. */
export function switchInput(state: State, { simulates }: SharedMocks): Draft[] {
  return isSimulating(state) === simulates ? [] : [configure({ simulate: simulates })]
}
