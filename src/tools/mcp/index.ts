import { routeOf } from '../../log/request'
import { defineKind } from '../kind'
import { mcpSchema } from './entry'

export const mcp = defineKind(mcpSchema, {
  external: true,
  defaults: () => ({ ask: true }),
  permissionText: ({ name, tool = name, url, headers }) =>
    `MCP ${tool} at ${routeOf({ baseUrl: url, headers })}`,

  async run(entry, input, { signal, environment }) {
    const { mcpClientsOf } = await import('./clients')
    return mcpClientsOf(environment).call(entry, input, signal)
  },
})
