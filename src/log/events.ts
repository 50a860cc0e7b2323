import * as z from 'zod'
import { recordOf } from '../lib/json'
import {
  contentSchema,
  inputKindSchema,
  messageSchema,
  simulatedSchema,
  userMessageSchema,
} from './message'
import { failureSchema, finishSchema, headerSchema, modelSchema, usageSchema } from './request'

const textsSchema = recordOf(z.string())

/** The part of an agent file that the core reads. Every other key belongs to a plugin. */
const configSchema = z.looseObject({
  name: z.string().optional(),
  system: z.string(),
  variables: textsSchema,
  files: textsSchema,
  model: modelSchema,
  sideModel: modelSchema.nullish(),
})

const reasonSchema = z.object({
  kind: z.enum(['completed', 'aborted', 'blocked', 'error', 'max-tokens', 'interrupted']),
  message: z.string().optional(),
  plugin: z.string().optional(),
})

const resultSchema = z.object({
  content: contentSchema,
  isError: z.boolean(),
  simulated: simulatedSchema,
})

const pastCallSchema = z.object({ name: z.string(), arguments: z.string(), output: resultSchema })

const decisionSchema = z.discriminatedUnion('kind', [
  /** `ask` waits for the user's approval, and `wait` for the user's result. */
  z.object({ kind: z.enum(['allow', 'ask', 'wait']), arguments: z.string() }),
  z.object({ kind: z.literal('deny'), reason: z.string() }),
  /** The call does not run, and this is its result. */
  z.object({ kind: z.literal('answer'), ...resultSchema.shape }),
  /** The call does not run, and a model is to make up its answer. `examples` are results that the log lacks. */
  z.object({
    kind: z.literal('simulate'),
    arguments: z.string(),
    examples: z.array(pastCallSchema).optional(),
  }),
])

const writeSchema = z.object({ path: z.string(), text: z.string() })

export const outputSchema = resultSchema.extend({
  /** The turn ends after this step, with no further request. */
  concludes: z.boolean().optional(),
  writes: z.array(writeSchema).optional(),
  /** The tool's server could not be reached, or failed. It is no fault of the model's. */
  outage: z.boolean().optional(),
  /** What a script printed. The model never sees it. */
  console: z.array(z.string()).optional(),
})

const sideRequestSchema = z.object({
  purpose: z.string(),
  system: z.string(),
  config: modelSchema,
  /** Surface ids of the messages that go before `messages`. */
  history: z.array(z.int()),
  messages: z.array(messageSchema),
  /** The JSON Schema of its reply. */
  schema: modelSchema.shape.schema,
})

const callId = z.string()
const usage = usageSchema.optional()
const step = z.object({ turn: z.int(), step: z.int() })
const reply = z.object({
  message: z.object({ content: contentSchema }),
  usage,
  finish: finishSchema,
  sourceEventSeqs: z.array(z.int()),
})

export const coreEvents = {
  /** The keys given replace those of the agent so far. */
  'session/config': z.object({ changes: configSchema.partial() }),
  'agent/cancel': z.object({ cause: z.string(), keepInbox: z.boolean() }),
  'file/write': writeSchema,
  'hook/change': z.object({ plugin: z.string(), hook: z.string(), fields: z.array(z.string()) }),
  /** The user's note on the `index`th span that begins at the seq `on`. An empty text removes it. */
  'note/set': z.object({ on: z.int(), index: z.int(), text: z.string() }),

  'inbox/add': z.object({ kind: inputKindSchema, message: userMessageSchema }),
  'inbox/remove': z.object({ id: z.int() }),
  'inbox/wake': z.object({}),
  'inbox/claim': z.object({ ids: z.array(z.int()), admitted: z.array(userMessageSchema) }),

  'turn/start': z.object({ turn: z.int() }),
  'turn/stopping': z.object({}),
  'turn/halt': z.object({ reason: reasonSchema }),
  'turn/end': z.object({ turn: z.int(), reason: reasonSchema }),
  'step/owe': z.object({ messages: z.array(userMessageSchema), final: z.boolean() }),
  /** Rewords one of the messages that the next step will open with. */
  'step/edit': z.object({ index: z.int(), content: contentSchema }),
  'step/start': step.extend({ final: z.boolean().optional() }),
  'step/end': step,

  'user/message': z.object({ message: userMessageSchema }),
  'assistant/message': reply,
  /** A replacement that gives an id stands for the message that had it. */
  'surface/replace': z.object({
    first: z.int(),
    last: z.int(),
    messages: z.array(z.object({ id: z.int().optional(), message: messageSchema })),
    reason: z.string(),
  }),

  'request/open': sideRequestSchema,
  /** Tokens that were spent outside any request of this log. */
  'request/usage': z.object({ purpose: z.string(), usage: usageSchema }),
  'request/withdraw': z.object({}),
  'request/header': headerSchema.extend({ reason: z.enum(['initial', 'change', 'resume']) }),
  'request/ready': z.object({}),
  'request/start': z.object({ purpose: z.string(), bodyHash: z.string() }),
  'request/error': z.object({ error: failureSchema, usage }),
  'request/retry': z.object({ attempt: z.int(), delayMs: z.number() }),
  'request/reply': reply.partial().extend({ purpose: z.string(), error: failureSchema.optional() }),

  'tool/call': z.object({ callId, name: z.string(), arguments: z.string() }),
  'tool/edit': z.object({ callId, arguments: z.string() }),
  'tool/decision': z.object({ callId, decision: decisionSchema }),
  'approval/answer': z.object({ callId, approved: z.boolean() }),
  'tool/start': z.object({ callId }),
  'tool/output': outputSchema.extend({ callId }),
  'tool/result': z.object({ callId, ...resultSchema.shape }),
}

export type EventSchemas = Record<string, z.ZodType>
type SchemaOf<Definition> = Definition extends { schema: infer Schema } ? Schema : Definition
export type DataOf<Events> = { [T in keyof Events]: z.infer<SchemaOf<Events[T]>> }

/** The data of each event type. A plugin merges its own types in with `declare module`. */
export interface EventData extends DataOf<typeof coreEvents> {}

export type EventType = keyof EventData

/** An event before the log numbers it. */
export type Draft<T extends EventType = EventType> = {
  [K in T]: { readonly type: K; readonly data: EventData[K] }
}[T]

/** A note is for the log's readers. It is no part of the run, and no plugin is told of it. */
export function isNote({ type }: { readonly type: string }): boolean {
  return type === 'note/set'
}

export const envelopeSchema = z.object({
  type: z.string(),
  seq: z.int().nonnegative(),
  time: z.number(),
  /** The event came from outside, and may have landed in the middle of an action. */
  input: z.literal(true).optional(),
  /** The event ends an action, which began when the log was `from` long. */
  end: z.object({ action: z.string(), from: z.int() }).optional(),
})

export type LogEvent<T extends EventType = EventType> = Draft<T> &
  Readonly<Omit<z.infer<typeof envelopeSchema>, 'type'>>

export type Config = z.infer<typeof configSchema>
export type EndReason = z.infer<typeof reasonSchema>
export type Decision = z.infer<typeof decisionSchema>
export type ToolOutput = z.infer<typeof outputSchema>
export type PastCall = z.infer<typeof pastCallSchema>
export type SideRequest = z.infer<typeof sideRequestSchema>
