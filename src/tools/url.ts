import * as z from 'zod'
import { writtenSecret } from '../agent/secrets'
import { withScheme } from '../providers/base-url'

const EXPECTED = 'Expected a URL such as https://example.com/path'
const START = /^https?:\/\/[^/?#\\]+/i

/** A tool's address. Only what follows the host can come from the arguments. */
export const toolUrlSchema = z
  .string()
  .trim()
  .overwrite((text) => (/^[\w.-]+(:\d+|\.\w+)(\/|$)/.test(text) ? withScheme(text) : text))
  .check(({ value, issues }) => {
    const message = problemWith(value)
    if (message) issues.push({ code: 'custom', input: value, message })
  })

function problemWith(text: string): string | undefined {
  const start = START.exec(text)?.[0] ?? ''

  if (/[{}]/.test(start)) return 'The host is fixed. Put {{arguments}} after the first /'
  if (!URL.canParse(start)) return EXPECTED
  if (start.includes('@'))
    return 'A URL is logged, so it cannot hold a password. Use a header with a secret'
  return writtenSecret(new URL(text).searchParams)
}
