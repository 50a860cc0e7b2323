import * as z from 'zod'
import { firstIssue } from '../../lib/errors'
import { toToolName } from '../../log/message'
import { listingOf, type McpEntry, type McpServer, mcpSchema } from './entry'

/** What a server offers. */
export interface Offer {
  readonly tools: McpEntry[]
  /** The tools that cannot be used, by their names on the server. */
  readonly skipped: { readonly name: string; readonly reason: string }[]
}

const namedSchema = z.object({ name: z.string().min(1) })

const listedSchema = namedSchema.extend({
  description: z.string().nullish(),
  inputSchema: z.looseObject({ type: z.literal('object').default('object') }),
})

/** Reads each listed tool by itself, so that an odd one costs no other. */
export function readOffer(listed: readonly unknown[], server: McpServer): Offer {
  const offer: Offer = { tools: [], skipped: [] }

  for (const [place, tool] of listed.entries()) {
    try {
      offer.tools.push(toEntry(tool, server))
    } catch (error) {
      if (!(error instanceof z.ZodError)) throw error

      const name = namedSchema.safeParse(tool).data?.name ?? `Tool ${place + 1}`
      offer.skipped.push({ name, reason: firstIssue(error) })
    }
  }
  return offer
}

function toEntry(listed: unknown, { url, headers }: McpServer): McpEntry {
  const { name: tool, description, inputSchema: parameters } = listedSchema.parse(listed)
  const name = toToolName(tool)
  const entry = mcpSchema.parse({
    kind: 'mcp',
    name,
    description: description ?? '',
    parameters,
    url,
    headers,
    ...(name !== tool && { tool }),
  })

  return { ...entry, listed: listingOf(entry) }
}
