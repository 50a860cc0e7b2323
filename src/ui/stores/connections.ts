import * as z from 'zod'
import { create } from 'zustand'
import { tryJson } from '../../log/json'
import { routeOf } from '../../log/request'
import { originOf } from '../../providers/base-url'
import { enable, setSecret } from './grants'

const CONNECTIONS = 'stepwell.connections'

const connectionsSchema = z.array(z.object({ baseUrl: z.url(), id: z.string() })).catch([])

/** A base URL and a model. Its key is kept apart, by origin. */
export type Connection = z.infer<typeof connectionsSchema>[number]

export const useConnections = create(() => ({ connections: storedConnections() }))

function storedConnections(): Connection[] {
  return connectionsSchema.parse(tryJson(localStorage.getItem(CONNECTIONS) ?? ''))
}

export function isSameConnection(a: Partial<Connection>, b: Partial<Connection>): boolean {
  return a.baseUrl === b.baseUrl && a.id === b.id
}

export function addConnection(connection: Connection): Promise<void> {
  store([...othersThan(connection), connection])
  return enableConnections()
}

/** The user typed these addresses, so they need no review. */
export function enableConnections(): Promise<void> {
  return enable(...storedConnections().map(routeOf))
}

/** The key goes with the last connection to its origin. */
export async function removeConnection(connection: Connection): Promise<void> {
  const others = othersThan(connection)
  const origin = originOf(connection.baseUrl)

  store(others)
  if (!others.some(({ baseUrl }) => originOf(baseUrl) === origin))
    await setSecret({ origin }, undefined)
}

function othersThan(connection: Connection): Connection[] {
  return storedConnections().filter((other) => !isSameConnection(other, connection))
}

function store(connections: Connection[]): void {
  localStorage.setItem(CONNECTIONS, JSON.stringify(connections))
  useConnections.setState({ connections })
}
