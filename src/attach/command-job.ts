import * as z from 'zod'
import { ASSERTION_TYPES } from '../formats/assertion'
import { isDraft } from '../formats/entry'
import { modelChangeSchema, replacementSchema } from '../formats/experiment-file'
import type { LogFile } from '../formats/log-file'
import type { Draft } from '../log/events'

/** How a rerun is graded, so that its command can be stopped once there is nothing more to learn. */
const rerunJobSchema = z.object({
  lastTurn: z.int(),
  checks: z.array(
    z.object({
      type: z.enum(ASSERTION_TYPES),
      isNegated: z.boolean(),
      value: z.unknown().optional(),
    }),
  ),
  variables: z.record(z.string(), z.string()),
})

/** One run of the user's command with nobody there, as an experiment asks for it. It names no program. */
export const commandJobSchema = z.object({
  overlay: z.object({ replace: z.array(replacementSchema), model: modelChangeSchema.optional() }),
  /** A recording answers up to this stop, where the edits are made. */
  stop: z
    .object({ length: z.int().positive(), edits: z.array(z.custom<Draft>(isDraft)) })
    .optional(),
  /** With `stop`: the run repeats the recorded session, and must not differ from it before the stop. */
  rerun: rerunJobSchema.optional(),
  timeoutMs: z.int32().positive(),
})

export const jobEndingSchema = z.object({
  /** The session whose last reply is the output. Absent if the command asked no model. */
  rootId: z.string().optional(),
  /** Why the run says nothing about the agent. */
  failure: z.string().optional(),
  /** The command was stopped when its assertions were decided. */
  endedEarly: z.boolean().optional(),
  ms: z.number(),
})

export type CommandJob = z.infer<typeof commandJobSchema>
export type RerunJob = z.infer<typeof rerunJobSchema>
export type JobEnding = z.infer<typeof jobEndingSchema>

export interface JobWatch {
  /** Ends the command and its children. The job then rejects with its reason. */
  readonly signal: AbortSignal
  /** Called as a session's log grows, always with the same log for one session. */
  onGrowth(session: LogFile): void
}
