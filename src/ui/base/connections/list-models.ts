import { type Connection, endpointOf } from '../../../formats/connections/saved'
import { modelEntrySchema } from '../../../providers/model'
import { afterPress } from '../presses'
import { changeConnection, useConnections } from '../stores/connections'
import { worker } from '../stores/worker'

/** Asks a connection's server for its models, and keeps the list. */
export async function listModels(connection: Connection): Promise<void> {
  const listed = await worker.checks.listModels(modelEntrySchema.parse(endpointOf(connection)))

  await afterPress()
  changeConnection(connection, { listed })
}

const asked = new Set<string>()

/** Asks each server whose models are not known yet, once. One that lists none still has those that were used. */
export function listUnknownModels(): void {
  for (const connection of useConnections.getState().connections) {
    if (connection.listed.length > 0 || asked.has(connection.name)) continue

    asked.add(connection.name)
    listModels(connection).catch(() => {})
  }
}
