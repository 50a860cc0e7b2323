import type { Access } from '../../agent/access'
import { permissionTextOf, type ToolEntry } from '../entries'
import { mcpClientsOf } from './clients'
import { remoteName } from './entry'

/** Asks the servers for the schemas that a file written by hand leaves out. */
export async function withMcpSchemas(
  entries: readonly ToolEntry[],
  access: Access,
): Promise<ToolEntry[]> {
  const described: ToolEntry[] = []

  for (const entry of entries) {
    if (entry.kind !== 'mcp' || entry.parameters || entry.enabled === false) {
      described.push(entry)
      continue
    }

    access.assertEnabled(permissionTextOf(entry) ?? '')
    const wanted = remoteName(entry)
    const { tools: offered, skipped } = await mcpClientsOf(access).list(entry)
    const found = offered.find((tool) => remoteName(tool) === wanted)

    const odd = skipped.find(({ name }) => name === wanted)
    if (odd) throw new Error(`The tool "${wanted}" of ${entry.url} cannot be used. ${odd.reason}.`)

    if (!found) {
      const names = offered.map(remoteName).join(', ')
      throw new Error(`${entry.url} has no tool "${wanted}". It has: ${names}.`)
    }
    described.push({
      ...entry,
      description: entry.description || found.description,
      parameters: found.parameters,
      listed: found.listed,
    })
  }
  return described
}
