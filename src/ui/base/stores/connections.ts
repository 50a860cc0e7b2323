import { create } from 'zustand'
import type { AgentFile } from '../../../formats/agent-file'
import {
  type Placed,
  sharesKey,
  withConnection,
  withModel,
  withoutConnection,
} from '../../../formats/connections/changes'
import { savedPriceOf, settingsOf } from '../../../formats/connections/choices'
import {
  type Connection,
  type Endpoint,
  readSaved,
  type Saved,
  serves,
  writeSaved,
} from '../../../formats/connections/saved'
import { keyPlaceOf } from '../../../formats/grants'
import { sameJson } from '../../../lib/json'
import { isSameModel, type Model, type ModelName, routeOf } from '../../../log/request'
import type { ModelChoice } from '../../../providers/model'
import { admit } from './admit'
import { enable, isRemembered, secretOf, setSecret } from './grants'
import { notify } from './notices'

const CONNECTIONS = 'stepwell.connections'

interface Connections extends Saved {
  /** The model of the last connection that the user added in this tab. */
  readonly added?: ModelChoice
}

export const useConnections = create<Connections>(stored)

function stored(): Saved {
  return readSaved(localStorage.getItem(CONNECTIONS))
}

export function reloadConnections(): void {
  useConnections.setState(stored())
}

/** A change is made to what is stored, which another tab may just have changed. */
function update(change: (saved: Saved) => Saved): void {
  const text = writeSaved(admit(change(stored())), localStorage.getItem(CONNECTIONS))

  localStorage.setItem(CONNECTIONS, text)
  reloadConnections()
}

export function keyOf(endpoint: Endpoint): string | undefined {
  return secretOf(keyPlaceOf(endpoint))
}

export function useConnectionOf(model: Model): Connection | undefined {
  return useConnections(({ connections }) => connections.find((other) => serves(other, model)))
}

/** The user typed these addresses, so they need no review. */
export function enableConnections(): Promise<void> {
  return enable(...stored().connections.map(routeOf))
}

export async function saveConnection(
  placed: Placed,
  key: string | undefined,
  remember: boolean,
): Promise<void> {
  // The key comes first, so that it is taken out of any other field that it was pasted into.
  await setSecret(keyPlaceOf(placed.connection), key, remember)
  update((saved) => withConnection(saved, placed))

  if (placed.replaced) await forgetUnusedKey(placed.replaced)
  await enableConnections()
}

export function changeConnection({ name }: Connection, changes: Partial<Connection>): void {
  update((saved) => ({
    ...saved,
    connections: saved.connections.map((old) => (old.name === name ? { ...old, ...changes } : old)),
  }))
}

export async function removeConnection(connection: Connection): Promise<void> {
  const { models } = stored()
  const [key, remember] = [keyOf(connection), isRemembered(keyPlaceOf(connection))]

  update((saved) => withoutConnection(saved, connection))
  await forgetUnusedKey(connection)

  const undo = async (): Promise<void> => {
    const isTaken = (other: Connection): boolean =>
      other.name === connection.name || (sharesKey(other, connection) && keyOf(other) !== key)
    if (stored().connections.some(isTaken))
      throw new Error(`Another connection has taken the place of “${connection.name}”.`)

    await saveConnection({ connection, replaced: undefined }, key, remember)
    update((saved) => {
      const gone = models.filter((old) => !saved.models.some((other) => isSameModel(other, old)))
      return gone.reduce(withModel, saved)
    })
  }
  notify({ text: `Removed “${connection.name}”.`, undo })
}

async function forgetUnusedKey(gone: Connection): Promise<void> {
  if (!stored().connections.some((other) => sharesKey(other, gone)))
    await setSecret(keyPlaceOf(gone), undefined)
}

export function savePrice({ api, baseUrl, id }: ModelName, price: Model['price']): void {
  update((saved) => withModel(saved, { api, baseUrl, id, price }))
}

/** Keeps what the user has changed of a model's settings, for the next time that it is picked. */
export function saveSettings(before: Model, after: Model): void {
  const { api, baseUrl, id } = after
  const settings = settingsOf(after)

  if (baseUrl && isSameModel(before, after) && !sameJson(settings, settingsOf(before)))
    update((saved) => withModel(saved, { api, baseUrl, id, settings }))
}

/** The changes that give an agent's models the prices that are saved for them, if any differs. */
export function priceChanges(agent: AgentFile): Partial<AgentFile> | undefined {
  const changes = (['model', 'sideModel'] as const).flatMap((role) => {
    const model = agent[role]
    const price = model && savedPriceOf(useConnections.getState(), model)
    return price && !sameJson(price, model.price) ? [[role, { ...model, price }]] : []
  })
  return changes.length > 0 ? Object.fromEntries(changes) : undefined
}
