import { modelsIn } from './model-list'
import { PRESETS } from './presets'

/** Long enough for the user to answer a browser that asks whether the page may reach this computer. */
const ANSWER_MS = 15_000

export const LOCAL_PRESETS = ['ollama', 'lmstudio', 'llamacpp'] as const

type LocalPreset = (typeof LOCAL_PRESETS)[number]

const GET_A_MODEL: Record<LocalPreset, string> = {
  ollama: 'ollama pull NAME',
  lmstudio: 'lms get NAME',
  llamacpp: 'llama-server --jinja -hf NAME',
}

/** What answers at a preset's usual address. */
export interface LocalServer {
  readonly preset: LocalPreset
  readonly models: readonly string[]
  /** Why it has no models to offer, and what to do about that. */
  readonly problem?: string
}

/** Asks a server for its models, with no key and no cookie. */
export async function lookFor(preset: LocalPreset, send = fetch): Promise<LocalServer> {
  const { name, baseUrl, fixes } = PRESETS[preset]
  const { host } = new URL(baseUrl)
  const signal = AbortSignal.timeout(ANSWER_MS)

  const ask = (mode: RequestMode): Promise<Response | undefined> =>
    send(`${baseUrl}/models`, { mode, signal, credentials: 'omit' }).catch(() => undefined)
  const failed = (problem: string): LocalServer => ({ preset, models: [], problem })

  const response = await ask('cors')
  if (!response) {
    // A page is not told why a request failed. One whose answer it may not read shows that something is there.
    const isThere = await ask('no-cors')
    const refusal = `A server at ${host} does not allow this page (CORS). If it is ${name}: ${fixes.cors}`
    return failed(isThere ? refusal : `Nothing answers at ${host}. ${fixes.down}`)
  }

  if (response.status === 401)
    return failed(`The server at ${host} wants an API key. Give it in Add connection.`)
  if (response.status === 503)
    return failed(`The server at ${host} is not ready. It may still be loading its model.`)

  const listed = await modelsIn(response).catch(() => undefined)
  if (!listed) return failed(`Something answers at ${host}, but with no list of models.`)

  // LM Studio comes with an embedding model, and lists it among the others.
  const models = listed.filter((id) => !/embed/i.test(id))
  return models.length > 0
    ? { preset, models }
    : failed(`It has no chat model. Get one with: ${GET_A_MODEL[preset]}`)
}
