import * as z from 'zod'

const LOCAL_HOST = /^(localhost|\[|\d+\.\d+\.\d+\.\d+)/i

/** A base URL as people paste it, tidied. It is logged, so it may hold nothing secret. */
export const baseUrlSchema = z
  .string()
  .trim()
  .transform((text) => {
    if (text.includes('://')) return text
    return `${LOCAL_HOST.test(text) ? 'http' : 'https'}://${text}`
  })
  .pipe(z.url({ protocol: /^https?$/, error: 'Expected a URL such as http://localhost:8080/v1' }))
  .transform((text) => new URL(text))
  .refine(({ username, password, search }) => !(username || password || search), {
    error: 'A base URL is logged, so it cannot hold a password or a query. Give the key separately',
  })
  .transform(({ origin, pathname }) => origin + pathname.replace(/(\/chat\/completions)?\/*$/, ''))

/** Keys are kept by origin, and go to no other. */
export function originOf(baseUrl: string): string {
  return new URL(baseUrl).origin
}
