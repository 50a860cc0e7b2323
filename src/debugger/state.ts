import * as z from 'zod'
import type { Plugin } from '../agent/plugin'
import { defineSlice } from '../agent/slice'
import type { DataOf, Draft } from '../log/events'
import { recentSlice } from './facts'

const breakpointSchema = z.object({
  kind: z.enum(['stop', 'tool', 'node', 'condition']),
  /** The stop's name, the tool's name, the node's id, or a JavaScript expression. */
  value: z.string(),
  enabled: z.boolean(),
})

/** How far the agent runs: to the next named stop, the end of the step, out, or to a node. */
const targetSchema = z.union([z.enum(['stop', 'step', 'out']), z.object({ node: z.string() })])

export const debugEvents = {
  /** The user asks for a pause at the next named stop. */
  'debug/break': z.object({}),
  'debug/pause': z.object({
    name: z.string(),
    subject: z.string().optional(),
    because: z.string().optional(),
  }),
  'debug/resume': z.object({ until: targetSchema.optional() }),
  'debug/breakpoints': z.object({ list: z.array(breakpointSchema) }),
}

declare module '../log/events' {
  interface EventData extends DataOf<typeof debugEvents> {}
}

export type Breakpoint = z.infer<typeof breakpointSchema>
export type Target = z.infer<typeof targetSchema>

export function resume(until?: Target): Draft {
  return { type: 'debug/resume', data: { until } }
}

export function setBreakpoints(list: Breakpoint[]): Draft {
  return { type: 'debug/breakpoints', data: { list } }
}

export const controls = {
  pause: { type: 'debug/break', data: {} },
  continue: resume(),
  step: resume('stop'),
  over: resume('step'),
  out: resume('out'),
} satisfies Record<string, Draft>

interface DebugState {
  pausedAt: z.infer<(typeof debugEvents)['debug/pause']> | undefined
  /** The user has asked for a pause. */
  armed: boolean
  until: Target | undefined
  /** The agent was resumed and has not left the stop yet. */
  leaving: boolean
  breakpoints: readonly Breakpoint[]
}

export const debugSlice = defineSlice<DebugState>(
  () => ({ pausedAt: undefined, armed: false, until: undefined, leaving: false, breakpoints: [] }),
  (debug, event, state) => {
    if (event.end) debug.leaving = false

    switch (event.type) {
      case 'debug/break':
        debug.armed = true
        break
      case 'debug/breakpoints':
        debug.breakpoints = event.data.list
        break
      case 'debug/pause':
      case 'debug/resume':
      case 'agent/cancel':
        debug.leaving = debug.pausedAt !== undefined
        debug.pausedAt = event.type === 'debug/pause' ? event.data : undefined
        debug.until = event.type === 'debug/resume' ? event.data.until : undefined
        debug.armed = false
        break
      case 'inbox/add':
      case 'round/begin':
        // Stepping off the end of one turn does not hold the user's next.
        if (event.input && !state.turn) debug.until = undefined
    }
  },
)

export const debuggerPlugins: readonly Plugin[] = [
  { name: 'debugger', slice: debugSlice },
  { name: 'conditions', slice: recentSlice },
]
