import * as z from 'zod'
import { tryJson } from './json'
import { plainWording, withPath } from './plain-wording'

// Whatever shows an error loads this file, so no schema speaks to a user in the library's words.
z.config({ customError: plainWording })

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
