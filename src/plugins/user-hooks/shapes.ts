import * as z from 'zod'
import type { ToolUse, Waterfalls } from '../../agent/hooks'
import { openRequest, type State } from '../../agent/state'
import { parseArguments, sameJson, stringifyJson } from '../../lib/json'
import { outputSchema } from '../../log/events'
import { contentSchema, textContent, userMessageSchema } from '../../log/message'
import { type Header, headerSchema, routeOf } from '../../log/request'

/** A hook that always retries would otherwise hammer the provider for ever. */
const MAX_ATTEMPTS = 20

export type Wrapped = Exclude<keyof Waterfalls, 'llm/stream'>

/** A value as user code sees it, and the schema that reads back what user code makes of it. */
export interface Conversion<T> {
  readonly show?: (value: T) => unknown
  readonly schema: z.ZodType<T>
}

type Shape<H extends Wrapped> = (
  input: Waterfalls[H]['input'],
  context: { readonly state: State; readonly plugin: string },
) => {
  readonly input: Conversion<Waterfalls[H]['input']>
  readonly output: Conversion<Waterfalls[H]['output']>
}

/** Plain text stands for one text block. */
export const textOrContentSchema = z.preprocess(
  (content) => (typeof content === 'string' ? textContent(content) : content),
  contentSchema,
)

const contentWithoutCallsSchema = textOrContentSchema.refine(
  (content) => content.every(({ type }) => type !== 'tool-call'),
  'Only a reply can hold calls',
)

const result = { content: contentWithoutCallsSchema, isError: z.boolean().default(false) }

/** Arguments are parsed for user code. Left as they were, they keep the model's own bytes. */
function showCall<T extends { readonly arguments: string }>(call: T): unknown {
  return { ...call, tool: undefined, arguments: parseArguments(call.arguments) ?? call.arguments }
}

function argumentsSchema({ arguments: text }: ToolUse): z.ZodType<string> {
  return z
    .unknown()
    .optional()
    .transform((value) => {
      if (value === undefined || sameJson(value, parseArguments(text))) return text
      return typeof value === 'string' ? value : stringifyJson(value)
    })
}

function callConversion<T extends ToolUse>(use: T): Conversion<T> {
  const schema = z.object({ arguments: argumentsSchema(use) })
  return { show: showCall, schema: schema.transform((changed) => ({ ...use, ...changed })) }
}

/** A hook that could name any address could send the conversation anywhere. */
function headerConversion({ config: { model, sideModel } }: State): Conversion<Header> {
  const routes = [model, sideModel ?? model].map(routeOf)
  const schema = headerSchema.refine(({ config }) => routes.includes(routeOf(config)), {
    path: ['config'],
    error: "A hook can pick any model, but only at the address of the agent's model or side model",
  })
  return { schema }
}

export const SHAPES: { readonly [H in Wrapped]: Shape<H> } = {
  'agent/pre-step'(_, { plugin }) {
    const source = userMessageSchema.shape.source.default({ kind: 'plugin', plugin })
    const messages = z.array(z.object({ content: contentWithoutCallsSchema, source }))
    const verdict = z.discriminatedUnion('kind', [
      z.object({ kind: z.literal('enter'), messages }),
      z.object({ kind: z.literal('reject'), reason: z.string() }),
    ])
    return { input: { schema: z.object({ messages }) }, output: { schema: verdict } }
  },

  'agent/request': (_, { state }) => ({
    input: headerConversion(state),
    output: headerConversion(state),
  }),

  'agent/request-error'(failed, { state }) {
    const attempt = openRequest(state)?.failures.length ?? 1
    const verdict = z
      .object({ kind: z.enum(['retry', 'fail']), delayMs: z.int32().nonnegative().optional() })
      .transform((given) => (attempt < MAX_ATTEMPTS ? given : ({ kind: 'fail' } as const)))

    return {
      input: { show: () => ({ ...failed, attempt }), schema: z.unknown().transform(() => failed) },
      output: { schema: verdict },
    }
  },

  'tools/pre-execute': (use) => ({
    input: callConversion(use),
    output: {
      show: (decision) => ('arguments' in decision ? showCall(decision) : decision),
      schema: z.discriminatedUnion('kind', [
        z.object({ kind: z.enum(['allow', 'ask', 'wait']), arguments: argumentsSchema(use) }),
        z.object({
          kind: z.literal('deny'),
          reason: z.string().default('A hook denied this call.'),
        }),
        z.object({ kind: z.literal('answer'), ...result }),
      ]),
    },
  }),

  'tools/execute': (use) => ({
    input: callConversion(use),
    output: { schema: outputSchema.extend(result) },
  }),

  'tools/post-execute': (use) => ({
    input: {
      show: showCall,
      schema: z
        .object({ output: outputSchema.extend(result) })
        .transform((changed) => ({ ...use, ...changed })),
    },
    output: { schema: z.object(result) },
  }),
}
