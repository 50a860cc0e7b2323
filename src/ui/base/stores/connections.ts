import * as z from 'zod'
import { create } from 'zustand'
import { tryJson } from '../../../lib/json'
import { isSameModel, type Model, modelSchema, routeOf } from '../../../log/request'
import { originOf } from '../../../providers/base-url'
import { enable, setSecret } from './grants'

const CONNECTIONS = 'stepwell.connections'

const connectionSchema = modelSchema
  .pick({ preset: true, id: true, headers: true, price: true })
  .extend({ api: z.string().default('openai-chat'), baseUrl: z.url() })

/** A model at an address. Its key is kept apart, by origin. */
export type SavedConnection = z.infer<typeof connectionSchema>

interface Connections {
  readonly connections: SavedConnection[]
  /** The last one that the user added in this tab. */
  readonly added?: SavedConnection
}

export const useConnections = create<Connections>(() => ({ connections: storedConnections() }))

function storedConnections(): SavedConnection[] {
  const stored = [tryJson(localStorage.getItem(CONNECTIONS) ?? '')].flat()
  return stored.flatMap((connection) => connectionSchema.safeParse(connection).data ?? [])
}

export function reloadConnections(): void {
  useConnections.setState({ connections: storedConnections() })
}

/** Returns the connection as saved, with any price that was entered for that model before. */
export async function addConnection(model: Model): Promise<SavedConnection> {
  const connection = connectionSchema.parse(model)
  const price = storedConnections().find((old) => isSameModel(old, connection))?.price

  const saved = price ? { ...connection, price } : connection

  store([...othersThan(connection), saved])
  await enableConnections()
  useConnections.setState({ added: saved })
  return saved
}

/** The user typed these addresses, so they need no review. */
export function enableConnections(): Promise<void> {
  return enable(...storedConnections().map(routeOf))
}

export function setPrice(model: Model, price: Model['price']): void {
  store(storedConnections().map((old) => (isSameModel(old, model) ? { ...old, price } : old)))
}

/** Removing the last connection to an origin also forgets that origin's key. */
export async function removeConnection(connection: SavedConnection): Promise<void> {
  const others = othersThan(connection)
  const origin = originOf(connection.baseUrl)

  store(others)
  if (!others.some(({ baseUrl }) => originOf(baseUrl) === origin))
    await setSecret({ origin }, undefined)
}

function othersThan(connection: SavedConnection): SavedConnection[] {
  return storedConnections().filter((other) => !isSameModel(other, connection))
}

function store(connections: SavedConnection[]): void {
  localStorage.setItem(CONNECTIONS, JSON.stringify(connections))
  useConnections.setState({ connections })
}
