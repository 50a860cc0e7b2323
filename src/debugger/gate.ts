import * as z from 'zod'
import type { Gate } from '../agent/agent'
import type { Plugin } from '../agent/plugin'
import { defineSlice } from '../agent/slice'
import type { DataOf, Draft } from '../log/events'
import { type Stop, stopAt } from './stops'

export const debugEvents = {
  /** The user asks for a pause at the next named stop. */
  'debug/break': z.object({}),
  'debug/pause': z.object({ name: z.string(), subject: z.string().optional() }),
  'debug/resume': z.object({ step: z.boolean() }),
}

declare module '../log/events' {
  interface EventData extends DataOf<typeof debugEvents> {}
}

export const controls = {
  pause: { type: 'debug/break', data: {} },
  continue: { type: 'debug/resume', data: { step: false } },
  step: { type: 'debug/resume', data: { step: true } },
} satisfies Record<string, Draft>

interface DebugState {
  pausedAt: Stop | undefined
  /** Why the next named stop will hold. */
  armed: 'pause' | 'step' | undefined
  /** The agent was resumed and has not left the stop yet. */
  leaving: boolean
}

export const debugSlice = defineSlice<DebugState>(
  () => ({ pausedAt: undefined, armed: undefined, leaving: false }),
  (debug, event, state) => {
    if (event.end) debug.leaving = false

    switch (event.type) {
      case 'debug/break':
        debug.armed = 'pause'
        break
      case 'debug/pause':
        debug.pausedAt = event.data
        debug.armed = undefined
        break
      case 'debug/resume':
        debug.leaving = debug.pausedAt !== undefined
        debug.pausedAt = undefined
        debug.armed = event.data.step ? 'step' : undefined
        break
      case 'agent/cancel':
        debug.pausedAt = undefined
        debug.armed = undefined
        break
      case 'inbox/add':
      case 'round/begin':
        // Stepping off the end of one turn does not hold the user's next.
        if (event.input && !state.turn && debug.armed === 'step') debug.armed = undefined
    }
  },
)

export const debuggerPlugin: Plugin = { name: 'debugger', slice: debugSlice }

export const debugGate: Gate = (agent) => {
  const { pausedAt, armed, leaving } = debugSlice.of(agent.state)
  if (pausedAt) return false

  const stop = armed && !leaving ? stopAt(agent.state, agent.plugins) : undefined
  if (stop) agent.input({ type: 'debug/pause', data: stop })
  return !stop
}
