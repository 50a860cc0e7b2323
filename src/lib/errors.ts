import * as z from 'zod'
import en from 'zod/v4/locales/en.js'
import { tryJson } from './json'
import { plainWording, withPath } from './plain-wording'

// Whatever shows an error loads this file, so no schema speaks to a user in the library's words.
z.config({ customError: plainWording })

/**
 * Parse with this if the complaint is logged or sent to a model. A replay compares it with the
 * recorded one, so it keeps the library's words.
 */
export const AS_LOGGED = { error: en().localeError }

/** A schema's first complaint, with the path of the value that it is about. */
export function firstIssue({ issues: [issue] }: z.core.$ZodError): string {
  return withPath(issue)
}

const issuesSchema = z.array(z.object({ path: z.array(z.unknown()), message: z.string() }))

export function isSchemaError(error: unknown): boolean {
  return error instanceof Error && error.name.endsWith('ZodError')
}

export function messageOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error)
  if (!isSchemaError(error)) return error.message

  // Only its name and its message, which lists the complaints as JSON, cross from a Worker.
  return withPath(issuesSchema.safeParse(tryJson(error.message)).data?.[0])
}
