import * as z from 'zod'

export const jsonObjectSchema = z.record(z.string(), z.unknown())

/** Where a request goes and with which parameters. It never holds a key. */
export const modelSchema = z.object({
  api: z.string(),
  baseUrl: z.string().optional(),
  id: z.string(),
  params: jsonObjectSchema,
  contextWindow: z.int().positive().optional(),
  /** Per million tokens. */
  price: z.object({ input: z.number().nonnegative(), output: z.number().nonnegative() }).optional(),
})

const toolSchemaSchema = z.object({
  name: z.string(),
  description: z.string(),
  parameters: jsonObjectSchema,
})

/** Everything in a request but its messages. */
export const headerSchema = z.object({
  system: z.string(),
  tools: z.array(toolSchemaSchema),
  config: modelSchema,
})

/** Input includes cached tokens, and output includes reasoning. */
export const usageSchema = z.object({
  inputTokens: z.number(),
  outputTokens: z.number(),
  cachedTokens: z.number().optional(),
  reasoningTokens: z.number().optional(),
})

export const finishSchema = z.enum(['stop', 'length', 'interrupted'])

export const failureSchema = z.object({
  kind: z.enum([
    'rate-limit',
    'quota',
    'key',
    'overflow',
    'bad-request',
    'server',
    'network',
    'timeout',
    'dropped',
    'empty',
    'cancelled',
  ]),
  message: z.string(),
  status: z.number().optional(),
  retryAfterMs: z.number().optional(),
})

export type Model = z.infer<typeof modelSchema>
export type ToolSchema = z.infer<typeof toolSchemaSchema>
export type Header = z.infer<typeof headerSchema>
export type Usage = z.infer<typeof usageSchema>
export type Failure = z.infer<typeof failureSchema>

/** Where a model's requests go, as the user is shown it. Empty if they go nowhere. */
export function routeOf({ baseUrl = '' }: Pick<Model, 'baseUrl'>): string {
  return baseUrl
}

export function addUsage(total: Usage, usage: Usage | undefined): void {
  total.inputTokens += usage?.inputTokens ?? 0
  total.outputTokens += usage?.outputTokens ?? 0
}

export function totalTokens(usage: Usage): number {
  return usage.inputTokens + usage.outputTokens
}
