import { isSameModel, type ModelName } from '../../log/request'
import { originOf } from '../../providers/base-url'
import {
  type Connection,
  type Endpoint,
  freeName,
  isSameEndpoint,
  type Saved,
  type SavedModel,
} from './saved'

/** A connection as its form gives it. */
export interface TypedConnection {
  readonly endpoint: Endpoint
  /** Empty to have one made up. */
  readonly name: string
  /** Empty to go on with a key that the origin already has. */
  readonly key: string
  /** The connection that the form is editing, if it is not adding one. */
  readonly edited?: Connection
}

/** The key that this tab holds for a connection. */
type KeyOf = (connection: Endpoint) => string | undefined

export interface Placed {
  readonly connection: Connection
  readonly replaced: Connection | undefined
}

/**
 * The connection that a form stands for. Adding one that is there already gives that one, and a
 * new key never takes the place of another connection's.
 */
export function place(typed: TypedConnection, all: readonly Connection[], keyOf: KeyOf): Placed {
  const { endpoint, key } = typed
  const replaced = typed.edited ?? twinOf(typed, all, keyOf)
  const others = all.filter(({ name }) => name !== replaced?.name)

  const name = nameFor(typed, replaced, others)
  if (others.some((other) => other.name === name))
    throw new Error(`Name: Another connection is called “${name}”`)

  const stayed = replaced && isAtOriginOf(endpoint, replaced) ? replaced : undefined
  const neighbours = others.filter((other) => isAtOriginOf(endpoint, other))
  const keySlot = slotFor(key, stayed, neighbours, keyOf)

  const connection = {
    ...endpoint,
    keySlot,
    name,
    needsKey: Boolean(key || stayed?.needsKey || keyOf({ ...endpoint, keySlot })),
    used: replaced?.used ?? [],
    listed: replaced?.baseUrl === endpoint.baseUrl ? replaced.listed : [],
  }
  return { connection, replaced }
}

/** A name that was made up from the old address is made up anew. */
function nameFor(
  { endpoint, name, edited }: TypedConnection,
  replaced: Connection | undefined,
  others: readonly Connection[],
): string {
  if (!edited) return name || replaced?.name || freeName(endpoint, others)
  return name && name !== freeName(edited, others) ? name : freeName(endpoint, others)
}

function isAtOriginOf(a: Endpoint, b: Endpoint): boolean {
  return originOf(a.baseUrl) === originOf(b.baseUrl)
}

export function sharesKey(a: Endpoint, b: Endpoint): boolean {
  return isAtOriginOf(a, b) && a.keySlot === b.keySlot
}

/** The connection that is being entered again: to name another model, or because its key went with a tab. */
function twinOf(
  { endpoint, name, key }: TypedConnection,
  all: readonly Connection[],
  keyOf: KeyOf,
): Connection | undefined {
  const alike = all.filter((other) => isSameEndpoint(other, endpoint))
  const twins = alike.filter((other) => !name || other.name === name)
  const sameKey = alike.find((other) => key && keyOf(other) === key)

  return sameKey ?? twins.find((other) => !key || !keyOf(other))
}

/** `own` is the connection as it was, and `neighbours` are the others on its origin. */
function slotFor(
  key: string,
  own: Connection | undefined,
  neighbours: readonly Connection[],
  keyOf: KeyOf,
): Connection['keySlot'] {
  if (own) {
    const isShared = neighbours.some((other) => sharesKey(other, own))
    if (!key || !isShared || (keyOf(own) ?? key) === key) return own.keySlot
  }

  const lender = neighbours.find((other) => (key ? keyOf(other) === key : keyOf(other)))
  if (lender) return lender.keySlot

  const taken = new Set(neighbours.map(({ keySlot = 1 }) => keySlot))
  let slot = 1
  while (taken.has(slot)) slot++
  return slot === 1 ? undefined : slot
}

/** A connection whose address is corrected takes its models' settings along. */
export function withConnection({ connections, models }: Saved, placed: Placed): Saved {
  const { connection, replaced } = placed
  const { api, baseUrl } = connection
  const moved = models
    .filter((model) => replaced && isOn(replaced, model))
    // Another format may refuse the parameters.
    .map((model) => ({ ...model, api, baseUrl, ...(model.api !== api && { settings: undefined }) }))
    .filter((model) => !models.some((other) => isSameModel(other, model)))

  const isThere = connections.some(({ name }) => name === replaced?.name)
  return {
    connections: isThere
      ? connections.map((other) => (other.name === replaced?.name ? connection : other))
      : [...connections, connection],
    models: [...models, ...moved],
  }
}

/** Its models' settings go too, unless another connection offers those models. */
export function withoutConnection({ connections, models }: Saved, removed: Connection): Saved {
  const others = connections.filter(({ name }) => name !== removed.name)
  const isOffered = (model: SavedModel): boolean => others.some((other) => isOn(other, model))

  return {
    connections: others,
    models: models.filter((model) => !isOn(removed, model) || isOffered(model)),
  }
}

function isOn({ api, baseUrl }: Endpoint, model: ModelName): boolean {
  return model.api === api && model.baseUrl === baseUrl
}

export function withModel(saved: Saved, changed: SavedModel): Saved {
  const old = saved.models.find((other) => isSameModel(other, changed))
  const others = saved.models.filter((other) => other !== old)

  return { ...saved, models: [...others, { ...old, ...changed }] }
}
