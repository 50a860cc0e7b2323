import { routeOf } from '../../log/request'
import { defineKind } from '../kind'
import { mcpSchema } from './entry'

export const mcp = defineKind(mcpSchema, {
  external: true,
  defaults: () => ({ ask: true }),
  reach: ({ name, tool = name, url, headers }) =>
    `MCP ${tool} at ${routeOf({ baseUrl: url, headers })}`,

  async run(entry, input, { signal, around }) {
    const { mcpClientsOf } = await import('./clients')
    return mcpClientsOf(around).call(entry, input, signal)
  },
})
