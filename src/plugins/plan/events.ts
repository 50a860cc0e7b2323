import * as z from 'zod'
import { defineEvent } from '../../agent/plugin-events'
import { count } from '../../lib/numbers'
import type { DataOf } from '../../log/events'
import { nodeSchema } from './dag'

const outcomeSchema = z.enum(['done', 'skipped', 'stalled', 'interrupted'])

export type NodeOutcome = z.infer<typeof outcomeSchema>

export const planEvents = {
  /** The planner's reply was unusable, and it is asked again. */
  'plan/reject': defineEvent(
    z.object({ reply: z.string(), problem: z.string() }),
    ({ problem }) => `Asking for the plan again: ${problem}.`,
    {
      title: 'Plan refused',
      tone: 'warn',
      meaning: 'The plan could not be used. The model is told why, and gets one more try.',
    },
  ),
  /** `fallback` marks simple mode that came of a failure, not of the model's choice. */
  'plan/decompose': defineEvent(
    z.object({
      decision: z.enum(['dag', 'simple', 'fallback']),
      dag: z.array(nodeSchema),
      reason: z.string(),
    }),
    ({ decision, dag, reason }) =>
      `${decision === 'dag' ? `Planned ${count(dag.length, 'node')}` : 'Simple mode'}. ${reason}`,
    {
      title: 'Plan',
      tone: 'plain',
      meaning: 'The request was split into nodes, or kept whole in simple mode.',
    },
  ),
  'plan/intro': defineEvent(
    z.object({
      nodeId: z.string(),
      phase: z.string(),
      index: z.int(),
      simple: z.boolean(),
      description: z.string(),
    }),
    ({ phase, description }) => `${phase}: ${description}`,
  ),
  /** The running node wants no more steps. */
  'plan/finish': defineEvent(
    z.object({ outcome: outcomeSchema }),
    ({ outcome }) => `The node is ${outcome}`,
  ),
  'plan/leave': defineEvent(
    z.object({
      nodeId: z.string(),
      phase: z.string(),
      outcome: outcomeSchema,
      verb: z.string(),
      object: z.string(),
      skipRest: z.boolean().optional(),
    }),
    ({ phase, verb, object }) => `${phase}: ${verb} ${object}`,
  ),
  'plan/revise': defineEvent(
    z.object({
      action: z.string(),
      revision: z.int(),
      dag: z.array(nodeSchema),
      nodeId: z.string().optional(),
    }),
    ({ revision, action, nodeId }) => `Plan revision ${revision}: ${action} ${nodeId ?? ''}`.trim(),
    {
      title: 'Plan revised',
      tone: 'warn',
      meaning: 'The plan changed in mid-run. Move the cursor back to see the revision before.',
    },
  ),
  'plan/answer': defineEvent(z.object({}), () => 'Every node is over', {
    title: 'Answer',
    tone: 'plain',
    quiet: true,
    meaning: 'The plan has been walked. One final step, with tools off, writes the answer.',
  }),
}

declare module '../../log/events' {
  interface EventData extends DataOf<typeof planEvents> {}
}
