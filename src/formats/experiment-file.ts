import * as z from 'zod'
import { messageOf } from '../lib/errors'
import { stringifyJson } from '../lib/json'
import { namedListSchema } from '../lib/named-list'
import type { Draft } from '../log/events'
import { jsonObjectSchema, modelSchema } from '../log/request'
import { assertionSchema } from './assertion'
import { casesSchema } from './case'
import { isDraft } from './entry'
import { FileError } from './file-error'
import { parseVersioned, readJson } from './json-file'
import { mocksSchema } from './mocks'
import { Start } from './start'

const VERSION = 1

export const replacementSchema = z.strictObject({
  find: z.string().min(1, 'Give the text to find'),
  with: z.string(),
  /** Without it, every system prompt and tool description is searched. */
  in: z
    .string()
    .regex(/^(system|tool:.*)$/s, 'Write "system", or "tool:" and the name of a tool')
    .optional(),
  /** In `find`, `{{1}}`, `{{2}}` and so on stand for any text, which they give back in `with`. */
  wildcards: z.boolean().optional(),
})

/** A system prompt as a command sent it, or the description of `tool`. */
const recordedTextSchema = z.strictObject({
  tool: z.string().optional(),
  text: z.string(),
  /** Where it differs from run to run, as from and to, in order. */
  varies: z.array(z.tuple([z.int().nonnegative(), z.int().nonnegative()])).optional(),
})

/** All of `agent.model` that can apply to a command. */
export const modelChangeSchema = z.strictObject({
  id: z.string().trim().min(1).optional(),
  params: jsonObjectSchema.optional(),
  price: modelSchema.shape.price,
})

const variantSchema = z.strictObject({
  name: z.string().trim().min(1, 'Give it a name'),
  /** The number of the version that it keeps to, whatever the experiment's agent becomes. */
  version: z.int().positive().optional(),
  /** Laid over the experiment's agent. */
  agent: jsonObjectSchema.optional(),
  /** Changes text in the system prompts and tool descriptions that a command sends. */
  replace: z.array(replacementSchema).optional(),
  /** It is there only to be compared with, and does not decide whether `stepwell eval` passes. */
  mayFail: z.boolean().optional(),
  /** Edits to make at `start`, as the events that the debugger logs. */
  edits: z.array(z.custom<Draft>(isDraft, 'Not an event of a session log')).optional(),
})

/** A column's prompts as they once ran. It names no model. */
const versionSchema = z.strictObject({
  number: z.int().positive(),
  agent: jsonObjectSchema.default({}),
  /** What its variant laid over that. */
  variantAgent: jsonObjectSchema.optional(),
  replace: z.array(replacementSchema).optional(),
})

/** The reply or call that the user said was wrong. */
export const markedSchema = z.strictObject({
  session: z.string(),
  step: z.int().positive(),
  /** Absent for a reply. */
  callId: z.string().optional(),
})

/** One edit to the system prompt, or to the description of `tool`. */
const suggestionSchema = z.strictObject({
  reason: z.string(),
  tool: z.string().optional(),
  /** The whole text as it was. */
  before: z.string(),
  /** Occurs once in `before`. If it is empty, `with` is added at the end. */
  find: z.string(),
  with: z.string(),
})

/** A case is `tested` if the verdict rests on it. The others are only watched for harm. */
const measuredCaseSchema = z.strictObject({
  row: z.int().nonnegative(),
  role: z.enum(['tested', 'passing', 'shown']),
})

/** A column of the workbench as it was when edits to it were suggested, so that later changes keep their results. */
const frozenColumnSchema = z.strictObject({
  agent: jsonObjectSchema,
  variant: variantSchema,
  /** One for each of `measured`, or none if the experiment has none. */
  cases: casesSchema,
  measured: z.array(measuredCaseSchema),
  /** The proposer saw none of the tested cases. */
  isHeldBack: z.boolean(),
})

const suggestionsSchema = z.strictObject({
  /** Counts the times that edits were proposed. No two rounds share a run. */
  round: z.int().positive(),
  /** The name of the model that proposed them. */
  proposer: z.string(),
  /** What the proposers of all rounds took. */
  spend: z.array(z.strictObject({ tokens: z.number(), cost: z.number().optional() })),
  /** How many times the user has asked for more runs. */
  extensions: z.int().min(0).max(2),
  /** In an investigation: the step that they are measured from. */
  step: z.int().positive().optional(),
  column: frozenColumnSchema.optional(),
  /** Each has the variant that makes it. */
  edits: z.array(suggestionSchema.extend({ variant: variantSchema })).max(3),
})

const startSchema = z
  .custom<string | Start>(
    (value) => typeof value === 'string' || value instanceof Start,
    'Expected a session log',
  )
  .transform((value, { issues }) => {
    try {
      return typeof value === 'string' ? Start.read(value) : value
    } catch (error) {
      issues.push({ code: 'custom', input: value, message: messageOf(error).replace(/\.$/, '') })
      return z.NEVER
    }
  })

export const experimentSchema = z.strictObject({
  name: z.string().optional(),
  description: z.string().optional(),
  /** The user's own agent, as a program and its arguments. Each run starts it, in place of our loop. */
  command: z
    .array(z.string(), 'Expected a list of words, such as ["python", "agent.py", "{{question}}"]')
    .refine(([program]) => program, 'Name a program')
    .optional(),
  /** How long one run of the command may take. */
  timeoutMs: z.int32().positive().optional(),
  /** What the editor shows of a command. No run depends on it. */
  recorded: z.array(recordedTextSchema).optional(),
  /** As written, with no default filled in, so that a variant can be laid over it. */
  agent: jsonObjectSchema.default({}),
  variants: namedListSchema(variantSchema),
  versions: z.array(versionSchema).optional(),
  /** Adds a variant without each paragraph of the system prompt, or without each tool. */
  ablate: z.enum(['prompt', 'tools']).optional(),
  /** A session log, up to the stop from which every run goes on. */
  start: startSchema.optional(),
  /** The attached session that `start` is of. While its `stepwell attach` is there, the app can run `command`. */
  startSession: z.string().optional(),
  /**
   * Makes `start` a finished run to repeat. Each run keeps its steps before this one, sends its later
   * messages again, and is graded as a whole session.
   */
  fromStep: z.int().positive().optional(),
  /** Makes it an investigation: it is shown beside that session, and not in the workbench. */
  marked: markedSchema.optional(),
  /** The fixes that were last suggested. No run of its own grid depends on them. */
  suggestions: suggestionsSchema.optional(),
  prompt: z.string().default(''),
  /** A list, or the name of a file beside this one. */
  cases: z.union([z.string(), casesSchema]).default([]),
  repeats: z.int().positive().default(1),
  /** `reply` stops at the model's next reply, and runs no tool. */
  mode: z.enum(['run', 'reply']).default('run'),
  assert: z.array(assertionSchema).default([]),
  minPassRate: z.number().min(0).max(1, 'Expected a share from 0 to 1, such as 0.8').default(1),
  /** The model for `llm-rubric`, laid over the agent's. */
  judge: jsonObjectSchema.optional(),
  /** Results for calls that would wait for a person. */
  mocks: mocksSchema.optional(),
  /** The result of any such call that no mock fits. */
  fallback: z.string().optional(),
  concurrency: z.int().positive().max(64).default(4),
  cap: z
    .strictObject({ cost: z.number().positive().optional(), tokens: z.int().positive().optional() })
    .default({}),
})

export type Experiment = z.infer<typeof experimentSchema>
export type Variant = z.infer<typeof variantSchema>
export type Replacement = z.infer<typeof replacementSchema>
export type RecordedText = z.infer<typeof recordedTextSchema>
export type Marked = z.infer<typeof markedSchema>
export type Suggestion = z.infer<typeof suggestionSchema>
export type Suggestions = z.infer<typeof suggestionsSchema>
export type MeasuredCase = z.infer<typeof measuredCaseSchema>
export type Version = z.infer<typeof versionSchema>

/** Tells an experiment from an agent, by the keys that only it has. */
export function looksLikeExperiment(json: unknown): boolean {
  return (
    json instanceof Object &&
    ['agent', 'command', 'prompt', 'cases', 'variants', 'assert', 'providers'].some(
      (key) => key in json,
    )
  )
}

export function parseExperiment(json: unknown): Experiment {
  if (json instanceof Object && 'providers' in json && 'prompts' in json)
    throw new FileError(
      'It is a configuration of promptfoo, whose "prompts" and "providers" are not read. Its "tests" load as cases: name it under "cases" in an experiment, or drop it on a workbench.',
    )

  return parseVersioned(json, { what: 'experiment', version: VERSION, schema: experimentSchema })
}

export function readExperimentFile(text: string): Experiment {
  return parseExperiment(readJson(text))
}

export function writeExperimentFile(experiment: Experiment): string {
  return `${stringifyJson({ version: VERSION, ...experiment }, 2)}\n`
}
