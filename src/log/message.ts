import * as z from 'zod'

/** A provider's signature, handed back untouched to the model that made it. */
export const opaqueSchema = z.object({
  api: z.string(),
  /** That model, and where it is. */
  by: z.string().optional(),
  data: z.unknown(),
  /** The user has since changed the message that it is in. */
  edited: z.boolean().optional(),
})

const opaque = opaqueSchema.optional()

const toolCallSchema = z.object({
  type: z.literal('tool-call'),
  id: z.string(),
  name: z.string(),
  arguments: z.string(),
  opaque,
})

/** What every provider takes. */
export const IMAGE_TYPES = ['image/png', 'image/jpeg', 'image/gif', 'image/webp']
export const MAX_IMAGE_BYTES = 5_000_000
/** In one message or result. */
export const MAX_IMAGES = 10

/** `data` is base64. */
const imageSchema = z.object({
  type: z.literal('image'),
  mediaType: z.string(),
  data: z.string(),
  opaque,
})

export const contentSchema = z.array(
  z.discriminatedUnion('type', [
    z.object({ type: z.literal('text'), text: z.string(), opaque }),
    z.object({ type: z.literal('reasoning'), text: z.string(), opaque }),
    imageSchema,
    toolCallSchema,
  ]),
)

export const inputKindSchema = z.enum(['followup', 'steer', 'inject', 'peer'])

/** Who put a user-role message in front of the model, and through which kind of input. */
const sourceSchema = z.object({
  kind: z.enum(['user', 'plugin']),
  plugin: z.string().optional(),
  label: z.string().optional(),
  via: inputKindSchema.optional(),
})

export const userMessageSchema = z.object({ content: contentSchema, source: sourceSchema })

/** Set on a tool result that a model made up, wherever that result is kept. It is never sent to a model. */
export const simulatedSchema = z.boolean().optional()

export const messageSchema = z.discriminatedUnion('role', [
  userMessageSchema.extend({ role: z.literal('user') }),
  z.object({ role: z.literal('assistant'), content: contentSchema }),
  z.object({
    role: z.literal('tool'),
    callId: z.string(),
    content: contentSchema,
    isError: z.boolean(),
    simulated: simulatedSchema,
  }),
])

export type Content = z.infer<typeof contentSchema>
export type Block = Content[number]
export type ToolCall = z.infer<typeof toolCallSchema>
export type Opaque = z.infer<typeof opaqueSchema>
export type Image = z.infer<typeof imageSchema>
export type InputKind = z.infer<typeof inputKindSchema>
export type Source = z.infer<typeof sourceSchema>
export type UserMessage = z.infer<typeof userMessageSchema>
export type Message = z.infer<typeof messageSchema>

export function textContent(text: string): Content {
  return [{ type: 'text', text }]
}

export function pluginMessage(plugin: string, label: string, text: string): UserMessage {
  return { content: textContent(text), source: { kind: 'plugin', plugin, label } }
}

export function textOf(content: Content, type: 'text' | 'reasoning' = 'text'): string {
  return content.map((block) => (block.type === type ? block.text : '')).join('')
}

export function callsOf(content: Content): ToolCall[] {
  return content.filter((block) => block.type === 'tool-call')
}

export function imagesOf(content: Content): Image[] {
  return content.filter((block) => block.type === 'image')
}

export function dataUrl({ mediaType, data }: Image): string {
  return `data:${mediaType};base64,${data}`
}

/** Reasoning alone counts as empty: providers refuse a message with no text and no call. */
export function isEmpty(content: Content): boolean {
  return callsOf(content).length + imagesOf(content).length === 0 && textOf(content).trim() === ''
}

/** Providers refuse any other name. */
export function toToolName(name: string): string {
  return name.replace(/[^\w-]/g, '_').slice(0, 64)
}
