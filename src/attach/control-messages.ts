import * as z from 'zod'
import type { Edit } from '../debugger/edits'
import { isDraft } from '../formats/entry'
import { sessionInfoSchema } from '../formats/log-file'
import { recordOf } from '../lib/json'
import type { Draft, EventType } from '../log/events'
import { contentSchema } from '../log/message'
import { commandJobSchema } from './command-job'

/** The input that makes sense for an agent with its own loop. */
const INPUT_TYPES: readonly EventType[] = [
  'debug/break',
  'debug/resume',
  'debug/breakpoints',
  'session/config',
  'attach/edit',
  'inbox/add',
  'inbox/remove',
  'inbox/wake',
  'note/set',
]

const inputSchema = z
  .strictObject({ type: z.enum(INPUT_TYPES), data: z.unknown() })
  .pipe(z.custom<Draft>(isDraft))

const content = contentSchema
const callId = z.string()

const editSchema: z.ZodType<Edit> = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('message'), id: z.int(), content, isError: z.boolean().optional() }),
  z.object({ kind: z.literal('entering'), index: z.int(), content }),
  z.object({ kind: z.literal('delete'), id: z.int() }),
  z.object({ kind: z.literal('reply'), content }),
  z.object({ kind: z.literal('arguments'), callId, text: z.string() }),
  z.object({ kind: z.literal('result'), callId, content, isError: z.boolean() }),
  z.object({ kind: z.literal('skip'), callId }),
])

const sessionId = z.string()
const textsSchema = recordOf(z.string())

/** All that a page can ask of `stepwell attach`. None of it names a program. */
export const requestSchema = z.discriminatedUnion('method', [
  /** Answered with entries, once the session has any from `from` on. It also says that the page has stored the rest. */
  z.object({ method: z.literal('read'), sessionId, from: z.int().nonnegative() }),
  /** These two are answered with the log's new length. */
  z.object({ method: z.literal('input'), sessionId, drafts: z.array(inputSchema) }),
  z.object({ method: z.literal('edit'), sessionId, edit: editSchema }),
  /** These two are answered with the id of the new run. */
  z.object({ method: z.literal('start'), values: textsSchema, pause: z.boolean() }),
  z.object({
    method: z.literal('rerun'),
    sessionId,
    length: z.int().positive(),
    edit: editSchema.optional(),
    withLatestAgent: z.boolean().optional(),
    inputs: z.array(inputSchema),
  }),
  z.object({ method: z.literal('stop') }),
  /**
   * Runs the command once for an experiment, beside any other run. Its logs come as `growth`. The
   * arguments are filled from `values`, or as they were for the session whose recording it takes.
   */
  z.object({
    method: z.literal('job'),
    sessionId: sessionId.optional(),
    values: textsSchema.optional(),
    job: commandJobSchema,
  }),
  z.object({ method: z.literal('cancel'), requestId: z.int() }),
])

export const pageMessageSchema = z.object({ id: z.int(), request: z.unknown() })

const runSchema = z.object({
  id: z.string(),
  values: textsSchema,
  status: z.discriminatedUnion('kind', [
    z.object({ kind: z.literal('running') }),
    z.object({ kind: z.literal('ended'), code: z.int(), error: z.string().optional() }),
  ]),
  sessions: z.array(
    z.object({ info: sessionInfoSchema, isPaused: z.boolean(), isSide: z.boolean().optional() }),
  ),
})

const summarySchema = z.object({
  command: z.array(z.string()).optional(),
  /** The names of the command's `{{name}}` arguments. */
  names: z.array(z.string()),
  /** The line that was typed after `--reset`. A page can only read it. */
  reset: z.string().optional(),
  variables: textsSchema,
  upstreams: textsSchema,
  runs: z.array(runSchema),
})

export const processMessageSchema = z.discriminatedUnion('type', [
  /** Comes first, and again whenever it has changed. */
  z.object({ type: z.literal('summary'), summary: summarySchema }),
  z.object({ type: z.literal('answer'), id: z.int(), value: z.unknown().optional() }),
  z.object({
    type: z.literal('growth'),
    id: z.int(),
    info: sessionInfoSchema,
    entries: z.array(z.unknown()),
  }),
  z.object({ type: z.literal('failure'), id: z.int(), message: z.string() }),
])

export type ControlRequest = z.infer<typeof requestSchema>
export type RequestOf<Method> = Omit<Extract<ControlRequest, { method: Method }>, 'method'>
export type ProcessMessage = z.infer<typeof processMessageSchema>
export type Growth = Extract<ProcessMessage, { type: 'growth' }>
export type AttachmentSummary = z.infer<typeof summarySchema>
export type RunSummary = z.infer<typeof runSchema>
