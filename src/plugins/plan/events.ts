import * as z from 'zod'
import type { DataOf } from '../../log/events'
import { nodeSchema } from './dag'

const outcomeSchema = z.enum(['done', 'skipped', 'stalled', 'interrupted'])

export type NodeOutcome = z.infer<typeof outcomeSchema>

export const planEvents = {
  /** The planner's reply was unusable, and it is asked again. */
  'plan/reject': z.object({ reply: z.string(), problem: z.string() }),
  /** `fallback` marks simple mode that came of a failure, not of the model's choice. */
  'plan/decompose': z.object({
    decision: z.enum(['dag', 'simple', 'fallback']),
    dag: z.array(nodeSchema),
    reason: z.string(),
  }),
  'plan/intro': z.object({
    nodeId: z.string(),
    phase: z.string(),
    index: z.int(),
    simple: z.boolean(),
    description: z.string(),
  }),
  /** The running node wants no more steps. */
  'plan/finish': z.object({ outcome: outcomeSchema }),
  'plan/leave': z.object({
    nodeId: z.string(),
    phase: z.string(),
    outcome: outcomeSchema,
    verb: z.string(),
    object: z.string(),
    skipRest: z.boolean().optional(),
  }),
  'plan/revise': z.object({
    action: z.string(),
    revision: z.int(),
    dag: z.array(nodeSchema),
    nodeId: z.string().optional(),
  }),
  'plan/answer': z.object({}),
}

declare module '../../log/events' {
  interface EventData extends DataOf<typeof planEvents> {}
}
