import type * as z from 'zod'

/** A schema's first complaint, with the path of the value that it is about. */
export function firstIssue({ issues: [issue] }: z.core.$ZodError): string {
  const path = issue?.path.join('.')
  return `${path ? `${path}: ` : ''}${issue?.message}`
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}
