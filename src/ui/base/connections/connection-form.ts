import * as z from 'zod'
import type { TypedConnection } from '../../../formats/connections/changes'
import { type Connection, endpointOf } from '../../../formats/connections/saved'
import { keyPlaceOf } from '../../../formats/grants'
import { baseUrlSchema, hintsIn } from '../../../providers/base-url'
import { modelEntrySchema } from '../../../providers/model'
import { PRESETS, type PresetId, presetIdOf, type RemoteApi } from '../../../providers/presets'
import { readHeaderLines, writeHeaderLines } from '../header-lines'
import { isRemembered } from '../stores/grants'

export interface ConnectionForm {
  readonly preset: PresetId
  /** The user picked the preset, rather than the URL. */
  readonly isChosen: boolean
  readonly api: RemoteApi
  readonly baseUrl: string
  readonly key: string
  readonly id: string
  readonly name: string
  readonly used: readonly string[]
  readonly headers: string
  readonly remember: boolean
}

export const BLANK: ConnectionForm = {
  preset: 'custom',
  isChosen: false,
  api: 'openai-chat',
  baseUrl: '',
  key: '',
  id: '',
  name: '',
  used: [],
  headers: '',
  remember: false,
}

/** A key as people paste it: alone, in quotes, from a header, or from a line of a `.env` file. */
const keySchema = z
  .string()
  .transform((pasted) =>
    pasted
      .replace(/[\u200B-\u200D]/g, '')
      .trim()
      .replace(/^((export\s+)?[A-Z_]*(KEY|TOKEN)\s*=|(authorization|(x-)?api-key):)\s*/i, '')
      .replace(/^["'`]|["'`][,;]?$/g, '')
      .replace(/^Bearer\s+/i, ''),
  )
  .pipe(z.string().regex(/^[!-~]*$/, 'It has a space or a character that no key has'))

const typedSchema = z.object({ 'Base URL': baseUrlSchema, 'API key': keySchema })

/** A key that was typed for one provider must not go to the next. */
export function forPreset(preset: PresetId): Partial<ConnectionForm> {
  const { baseUrl, apis } = PRESETS[preset]
  return {
    preset,
    isChosen: true,
    api: apis[0],
    ...(baseUrl && { baseUrl, key: '', id: '', headers: '' }),
  }
}

/** A known URL picks its preset. A preset chosen for an unknown URL, such as a proxy's, stays. */
export function forUrl(form: ConnectionForm, baseUrl: string): Partial<ConnectionForm> {
  const knownFor = (typed: string): PresetId =>
    presetIdOf({ baseUrl: baseUrlSchema.safeParse(typed).data })
  const known = knownFor(baseUrl)
  const preset =
    form.isChosen && (known === 'custom' || known === knownFor(form.baseUrl)) ? form.preset : known
  const { api, id = form.id } = hintsIn(baseUrl)

  return {
    baseUrl,
    preset,
    id,
    api: api ?? (preset === form.preset ? form.api : PRESETS[preset].apis[0]),
  }
}

export function forConnection(connection: Connection): ConnectionForm {
  const { name, baseUrl, used, headers } = connection

  return {
    ...BLANK,
    preset: presetIdOf(connection),
    isChosen: true,
    api: PRESETS.custom.apis.find((api) => api === connection.api) ?? BLANK.api,
    name,
    baseUrl,
    used,
    headers: writeHeaderLines(headers),
    remember: isRemembered(keyPlaceOf(connection)),
  }
}

/** Throws what is wrong with the form. */
export function readConnection(form: ConnectionForm): TypedConnection & { readonly id: string } {
  const { 'Base URL': baseUrl, 'API key': key } = typedSchema.parse({
    'Base URL': form.baseUrl,
    'API key': form.key,
  })
  const preset = form.preset === presetIdOf({ baseUrl }) ? undefined : form.preset
  const model = modelEntrySchema.parse({
    api: form.api,
    preset,
    baseUrl,
    id: form.id,
    headers: readHeaderLines(form.headers),
  })

  return { endpoint: endpointOf({ ...model, baseUrl }), name: form.name.trim(), key, id: model.id }
}
