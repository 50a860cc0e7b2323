import { defineSlice } from '../../agent/slice'
import { batchOf, type Call, type State } from '../../agent/state'
import type { Decision, EventData } from '../../log/events'

/** The purpose of the side request that makes up a result. */
export const SIMULATION = 'simulation'

export type SimulatedCall = Call & { readonly decision: Extract<Decision, { kind: 'simulate' }> }

interface Simulation {
  /** The call that the simulator was last asked about, until something else decides that call. */
  callId: string | undefined
  /** The replies about that call. Only the last can be of use. */
  replies: EventData['request/reply'][]
}

/** The first call whose result is still to be made up. */
export function callToSimulate(state: State): SimulatedCall | undefined {
  return batchOf(state).find((call): call is SimulatedCall => call.decision?.kind === 'simulate')
}

export const simulationSlice = defineSlice<Simulation>(
  () => ({ callId: undefined, replies: [] }),
  (simulation, { type, data }, state) => {
    if (type === 'request/open' && data.purpose === SIMULATION) {
      const callId = callToSimulate(state)?.id
      if (callId !== simulation.callId) Object.assign(simulation, { callId, replies: [] })
    }
    if (type === 'request/reply' && data.purpose === SIMULATION) simulation.replies.push(data)

    // A reply that is on its way is of no use to a call that has been changed or answered meanwhile.
    const isSettled = type === 'tool/decision' || type === 'tool/edit' || type === 'tool/result'
    if (isSettled && data.callId === simulation.callId) simulation.callId = undefined
  },
)
