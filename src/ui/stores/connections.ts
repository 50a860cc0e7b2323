import * as z from 'zod'
import { create } from 'zustand'
import { tryJson } from '../../log/json'
import { originOf } from '../../providers/base-url'
import { worker } from './worker'

const CONNECTIONS = 'stepwell.connections'
const KEYS = 'stepwell.keys'

const connectionsSchema = z.array(z.object({ baseUrl: z.url(), id: z.string() })).catch([])
const keysSchema = z.record(z.string(), z.string()).catch({})

/** A base URL and a model. Its key is kept apart, by origin. */
export type Connection = z.infer<typeof connectionsSchema>[number]

export const useConnections = create(() => ({ connections: storedConnections() }))

function storedConnections(): Connection[] {
  return connectionsSchema.parse(tryJson(localStorage.getItem(CONNECTIONS) ?? ''))
}

function keysIn(storage: Storage): Record<string, string> {
  return keysSchema.parse(tryJson(storage.getItem(KEYS) ?? ''))
}

function allKeys(): Map<string, string> {
  return new Map(Object.entries({ ...keysIn(localStorage), ...keysIn(sessionStorage) }))
}

export function hasKey(baseUrl: string): boolean {
  return allKeys().has(originOf(baseUrl))
}

export function sendKeys(): Promise<void> {
  return worker.setKeys(allKeys())
}

/** With no key, this forgets the one that the origin had. */
export function setKey(baseUrl: string, key: string | undefined, remember = false): Promise<void> {
  const home = remember ? localStorage : sessionStorage

  for (const storage of [localStorage, sessionStorage]) {
    const keys = { ...keysIn(storage), [originOf(baseUrl)]: storage === home ? key : undefined }
    storage.setItem(KEYS, JSON.stringify(keys))
  }
  return sendKeys()
}

export function isSameConnection(a: Partial<Connection>, b: Partial<Connection>): boolean {
  return a.baseUrl === b.baseUrl && a.id === b.id
}

export function addConnection(connection: Connection): void {
  store([...othersThan(connection), connection])
}

/** The key goes with the last connection to its origin. */
export async function removeConnection(connection: Connection): Promise<void> {
  const others = othersThan(connection)
  const origin = originOf(connection.baseUrl)

  store(others)
  if (!others.some(({ baseUrl }) => originOf(baseUrl) === origin)) await setKey(origin, undefined)
}

function othersThan(connection: Connection): Connection[] {
  return storedConnections().filter((other) => !isSameConnection(other, connection))
}

function store(connections: Connection[]): void {
  localStorage.setItem(CONNECTIONS, JSON.stringify(connections))
  useConnections.setState({ connections })
}
