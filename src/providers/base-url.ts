import * as z from 'zod'
import { presetOf, type RemoteApi } from './presets'

const LOCAL_HOST = /^(localhost|\[|\d+\.\d+\.\d+\.\d+)/i
const ENDPOINT = /(\/(chat\/completions|responses|messages|models))?\/*$/
/** Paths that a known provider's other APIs have, which people paste in place of the base URL. */
const OTHER_PATH =
  /^(\/v1|\/v1beta|\/api|\/api\/(chat|generate)|\/openai|\/openai\/deployments\/[^/]+)?$/

/** A pasted address, out of its quotes, and with the scheme that its host is likely to have. */
export function withScheme(pasted: string): string {
  const text = pasted.trim().replace(/^["'`<]|["'`>]$/g, '')
  if (text.includes('://')) return text
  return `${LOCAL_HOST.test(text) ? 'http' : 'https'}://${text}`
}

/** A base URL as people paste it, tidied. It is logged, so it may hold nothing secret. */
export const baseUrlSchema = z
  .string()
  .transform(withScheme)
  .pipe(z.url({ protocol: /^https?$/, error: 'Expected a URL such as http://localhost:8080/v1' }))
  .transform((text) => new URL(text))
  .refine(
    ({ username, password, search }) =>
      !(username || password) && /^(\?api-version=[\w-]+)?$/.test(search),
    {
      error:
        'A base URL is logged, so it cannot hold a password or a query. Give the key separately',
    },
  )
  .transform(({ origin, pathname }) => {
    const path = pathname.replace(ENDPOINT, '')
    const { baseUrl, sharesPort } = presetOf({ baseUrl: origin })
    const own = baseUrl && !sharesPort && OTHER_PATH.test(path) ? new URL(baseUrl).pathname : '/'

    return origin + (own === '/' ? path : own)
  })

/** What a pasted URL says beyond its base: the format of its endpoint, or an Azure deployment. */
export function hintsIn(pasted: string): { api?: RemoteApi; id?: string } {
  const id = /\/openai\/deployments\/([^/?]+)/.exec(pasted)?.[1]

  if (/\/responses\b/.test(pasted)) return { api: 'openai-responses', id }
  if (/\/messages\b/.test(pasted)) return { api: 'anthropic', id }
  return { api: /\/chat\/completions\b/.test(pasted) ? 'openai-chat' : undefined, id }
}

/** Keys are kept by origin, and go to no other. */
export function originOf(baseUrl: string): string {
  return new URL(baseUrl).origin
}
