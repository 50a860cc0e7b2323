import * as z from 'zod'
import { sameJson, stringifyJson, tryJson } from '../../lib/json'
import { type Model, modelSchema } from '../../log/request'
import { PRESETS, presetIdOf } from '../../providers/presets'
import { FileError } from '../file-error'

const VERSION = 2

const endpointSchema = modelSchema
  .pick({ api: true, preset: true, headers: true, keySlot: true })
  .extend({ baseUrl: z.url() })

const connectionSchema = endpointSchema.extend({
  name: z.string(),
  /** It was given a key, so a tab that lacks the key asks for it. */
  needsKey: z.boolean(),
  /** The models that the user has named or picked. */
  used: z.array(z.string()),
  /** The models that the server listed when it was last asked. */
  listed: z.array(z.string()),
})

const savedModelSchema = modelSchema
  .pick({ api: true, baseUrl: true, id: true, price: true })
  .extend({
    settings: modelSchema
      .pick({ params: true, contextWindow: true, silenceMs: true, quirks: true })
      .optional(),
  })

/** Where a connection's requests go, and which key of that origin goes with them. */
export type Endpoint = z.infer<typeof endpointSchema>
/** An endpoint and a key. The key itself is kept apart, with the other secrets. */
export type Connection = z.infer<typeof connectionSchema>
/** What the user has set for one model. Connections that differ only in their key share it. */
export type SavedModel = z.infer<typeof savedModelSchema>

export interface Saved {
  readonly connections: readonly Connection[]
  readonly models: readonly SavedModel[]
}

/** One damaged item does not cost the others. */
function listOf<T>(schema: z.ZodType<T>): z.ZodType<T[]> {
  return z
    .array(z.unknown())
    .catch([])
    .transform((items) => items.flatMap((item) => schema.safeParse(item).data ?? []))
}

const savedSchema = z.object({
  version: z.literal(VERSION),
  connections: listOf(connectionSchema),
  models: listOf(savedModelSchema),
})

/** Version 1 is a bare list with an entry for each model. The earliest have only `baseUrl` and `id`. */
const version1Schema = listOf(
  endpointSchema.extend({
    api: z.string().default('openai-chat'),
    id: z.string(),
    price: modelSchema.shape.price,
  }),
)

const newerSchema = z.object({ version: z.number().gt(VERSION) })

export function readSaved(text: string | null): Saved {
  const json = tryJson(text ?? '')
  const { connections, models } = savedSchema.safeParse(json).data ?? fromVersion1(json)
  return { connections, models }
}

/** `old` is the text that this one is to replace. */
export function writeSaved(saved: Saved, old: string | null): string {
  if (newerSchema.safeParse(tryJson(old ?? '')).success) {
    throw new FileError(
      'Your connections were saved by a newer version of Stepwell. Reload the page.',
    )
  }
  return stringifyJson({ version: VERSION, ...saved })
}

/** Each origin had one key, which is its first slot now. */
function fromVersion1(json: unknown): Saved {
  const connections: Connection[] = []
  const models: SavedModel[] = []

  for (const { id, price, ...endpoint } of version1Schema.parse(json)) {
    const known = connections.find((other) => isSameEndpoint(other, endpoint))
    const name = freeName(endpoint, connections)

    if (known) known.used.push(id)
    else connections.push({ ...endpoint, name, needsKey: false, used: [id], listed: [] })
    if (price) models.push({ api: endpoint.api, baseUrl: endpoint.baseUrl, id, price })
  }
  return { connections, models }
}

type Addressed = Pick<Model, keyof Endpoint>

/** Whether two connections or models send the same requests, whatever their keys. */
export function isSameEndpoint(a: Addressed, b: Addressed): boolean {
  return (
    a.baseUrl === b.baseUrl &&
    a.api === b.api &&
    presetIdOf(a) === presetIdOf(b) &&
    sameJson(a.headers, b.headers)
  )
}

export function serves(connection: Connection, model: Addressed): boolean {
  return isSameEndpoint(connection, model) && connection.keySlot === model.keySlot
}

export function endpointOf({ api, preset, baseUrl, headers, keySlot }: Endpoint): Endpoint {
  return { api, preset, baseUrl, headers, keySlot }
}

/** The provider's name, or else the host, with a number if another connection has that name. */
export function freeName({ baseUrl }: Endpoint, others: readonly Connection[]): string {
  const preset = presetIdOf({ baseUrl })
  const plain = preset === 'custom' ? new URL(baseUrl).host : PRESETS[preset].name
  let name = plain

  for (let number = 2; others.some((other) => other.name === name); number++) {
    name = `${plain} (${number})`
  }
  return name
}
