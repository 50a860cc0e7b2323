import * as z from 'zod'
import { headersSchema } from '../../agent/secrets'
import { digest } from '../../lib/digest'
import { canonicalJson } from '../../lib/json'
import { definitionFields, optionFields } from '../fields'
import { parametersSchema } from '../parameters'
import { toolUrlSchema } from '../url'

export const serverSchema = z.object({
  url: toolUrlSchema.refine(
    (url) => !url.includes('{{'),
    'Put a secret in a header, not in the URL',
  ),
  headers: headersSchema.optional(),
})

const listingSchema = z.strictObject({ description: z.string(), parameters: z.string() })

/** One tool of a server. The agent holds its schema, so that a request never depends on the server. */
export const mcpSchema = z.strictObject({
  kind: z.literal('mcp'),
  ...definitionFields,
  /** Absent from a file written by hand, until the server has been asked. */
  parameters: parametersSchema.optional(),
  ...serverSchema.shape,
  /** The server's name for the tool, if that is not `name`. */
  tool: z.string().optional(),
  /** Digests of what the server last listed, by which the user's edits are told from its own changes. */
  listed: listingSchema.optional(),
  ...optionFields,
})

export type McpServer = z.infer<typeof serverSchema>
export type McpEntry = z.infer<typeof mcpSchema>

/** The name by which the server knows a tool. */
export function remoteName({ name, tool = name }: McpEntry): string {
  return tool
}

export function listingOf({ description, parameters }: McpEntry): z.infer<typeof listingSchema> {
  return { description: digest(description), parameters: digest(canonicalJson(parameters) ?? '') }
}
