import * as z from 'zod'
import { defineEvent } from '../../agent/plugin-events'
import { count } from '../../lib/numbers'
import type { DataOf } from '../../log/events'
import { nodeSchema } from './dag'

const outcomeSchema = z.enum(['done', 'skipped', 'stalled', 'interrupted'])

export type NodeOutcome = z.infer<typeof outcomeSchema>

export const planEvents = {
  /** The planner's reply was unusable, and it is asked again. */
  'plan/reject': defineEvent({
    schema: z.object({ reply: z.string(), problem: z.string() }),
    describe: ({ problem }) => `Asking for the plan again: ${problem}.`,
    mark: {
      title: 'Plan refused',
      tone: 'warn',
      meaning: 'The plan could not be used. The model is told why, and gets one more try.',
    },
  }),
  /** `fallback` marks simple mode that came of a failure, not of the model's choice. */
  'plan/decompose': defineEvent({
    schema: z.object({
      decision: z.enum(['dag', 'simple', 'fallback']),
      dag: z.array(nodeSchema),
      reason: z.string(),
    }),
    describe: ({ decision, dag, reason }) =>
      `${decision === 'dag' ? `Planned ${count(dag.length, 'node')}` : 'Simple mode'}. ${reason}`,
    mark: {
      title: 'Plan',
      tone: 'plain',
      meaning: 'The request was split into nodes, or kept whole in simple mode.',
    },
  }),
  'plan/intro': defineEvent({
    schema: z.object({
      nodeId: z.string(),
      phase: z.string(),
      index: z.int(),
      simple: z.boolean(),
      description: z.string(),
    }),
    describe: ({ phase, description }) => `${phase}: ${description}`,
  }),
  /** The running node wants no more steps. */
  'plan/finish': defineEvent({
    schema: z.object({ outcome: outcomeSchema }),
    describe: ({ outcome }) => `The node is ${outcome}`,
  }),
  'plan/leave': defineEvent({
    schema: z.object({
      nodeId: z.string(),
      phase: z.string(),
      outcome: outcomeSchema,
      verb: z.string(),
      object: z.string(),
      skipRest: z.boolean().optional(),
    }),
    describe: ({ phase, verb, object }) => `${phase}: ${verb} ${object}`,
  }),
  'plan/revise': defineEvent({
    schema: z.object({
      action: z.string(),
      revision: z.int(),
      dag: z.array(nodeSchema),
      nodeId: z.string().optional(),
    }),
    describe: ({ revision, action, nodeId }) =>
      `Plan revision ${revision}: ${action} ${nodeId ?? ''}`.trim(),
    mark: {
      title: 'Plan revised',
      tone: 'warn',
      meaning: 'The plan changed in mid-run. Move the cursor back to see the revision before.',
    },
  }),
  'plan/answer': defineEvent({
    schema: z.object({}),
    describe: () => 'Every node is over',
    mark: {
      title: 'Answer',
      tone: 'plain',
      quiet: true,
      meaning: 'The plan has been walked. One final step, with tools off, writes the answer.',
    },
  }),
}

declare module '../../log/events' {
  interface EventData extends DataOf<typeof planEvents> {}
}
