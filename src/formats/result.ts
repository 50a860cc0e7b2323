import * as z from 'zod'

/** A run is `unscored` if it completed, and nothing was checked. */
const statusSchema = z.enum(['pass', 'fail', 'error', 'unscored'])

/** With `isError`, the assertion could not be checked, and neither holds nor fails. */
const checkedSchema = z.object({
  holds: z.boolean(),
  reason: z.string().optional(),
  /** What was found instead, where the output alone does not show it. */
  found: z.string().optional(),
  isError: z.boolean().optional(),
  /** Another assertion decided the rerun first, so this one was not checked. */
  isOpen: z.boolean().optional(),
})

const callSchema = z.object({ name: z.string(), arguments: z.string() })
const spendSchema = z.object({ tokens: z.number(), cost: z.number().optional() })

/** What the model said and called in one step. Long texts are cut short. */
const replySchema = z.object({ text: z.string(), calls: z.array(callSchema) })

/** How one run of an experiment went. */
export const resultSchema = z.object({
  /** Stands for all that the run depended on, so it stays valid while the rest of the experiment changes. */
  key: z.string(),
  /** Stands for the assertions that it was graded by. */
  gradedBy: z.string(),
  status: statusSchema,
  /** Why it did not pass. */
  reason: z.string().optional(),
  /** How each of its case's assertions went, in their order. Absent if none was tried. */
  checks: z.array(checkedSchema).optional(),
  /** The user's own verdict, which counts in place of `status`. */
  overruled: z.enum(['pass', 'fail']).optional(),
  /** The call at which the run stands until it is given a result. Its status is then `error`. */
  waitsFor: callSchema.optional(),
  /** The run itself broke, as against its grading, so it has to be run again. */
  isBroken: z.boolean().optional(),
  output: z.string(),
  /** What was said in each turn, cut short. Absent unless the case can have several. */
  turns: z
    .array(z.object({ user: z.string(), reply: z.string(), isSimulated: z.boolean().optional() }))
    .optional(),
  /** The digests of the experiment's mocks that answered its calls. */
  usedMocks: z.array(z.string()).optional(),
  /** What its simulated user took, which is not in `tokens` and `cost`. */
  userSpend: spendSchema.optional(),
  /** The experiment's `fromStep`. */
  fromStep: z.int().optional(),
  /** With `fromStep`: the step that settled its assertions, or else its last. */
  decidedAt: z.int().optional(),
  /** With `fromStep`: its reply in that step. */
  firstReply: replySchema.optional(),
  /** The call that the rerun waits at may change the world. It runs once the user allows such calls. */
  awaitsApproval: z.boolean().optional(),
  /** The rerun was ended when its assertions were decided. Other assertions may need it to go on. */
  endedEarly: z.boolean().optional(),
  /** How many of its tool results a model made up. */
  simulated: z.int().optional(),
  /** Set if it left calls to the simulator: those of them that a mock could have answered. */
  unmocked: z.array(callSchema).optional(),
  /** What making results up took, which is not in `tokens`, `cost` and `ms`. */
  simulatorSpend: spendSchema.optional(),
  calls: z.array(z.string()),
  steps: z.number(),
  tokens: z.number(),
  /** Absent when it is not known. */
  cost: z.number().optional(),
  ms: z.number(),
  /** The part of its log that is the run, after any start and before anything that the user added. */
  from: z.int(),
  to: z.int(),
  /** A command's sessions besides the one that gave the output: its sub-agents and side requests. */
  others: z.array(z.object({ id: z.string(), name: z.string() })).optional(),
})

export type Result = z.infer<typeof resultSchema>
export type Reply = z.infer<typeof replySchema>
export type Status = Result['status']
