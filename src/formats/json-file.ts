import * as z from 'zod'
import { firstIssue, messageOf } from '../lib/errors'
import { parseJson } from '../lib/json'
import { checkVersion, FileError } from './file-error'

export function readJson(text: string): unknown {
  if (text.trim() === '') throw new FileError('The file is empty.')

  try {
    return parseJson(text)
  } catch (error) {
    throw new FileError(`Not valid JSON: ${messageOf(error)}`)
  }
}

interface Format<T> {
  readonly what: 'agent' | 'experiment' | 'experiment results'
  readonly version: number
  readonly schema: z.ZodType<T>
}

/** The version is checked first, since a newer file may have fields that this one would refuse. */
export function parseVersioned<T>(json: unknown, { what, version: known, schema }: Format<T>): T {
  const versioned = z.looseObject({ version: z.int().default(known) }).safeParse(json)
  if (!versioned.success)
    throw new FileError(`Not an ${what} file. ${firstIssue(versioned.error)}.`)

  const { version, ...fields } = versioned.data
  checkVersion(version, known)

  const parsed = schema.safeParse(fields)
  if (!parsed.success) throw new FileError(`Not a valid ${what} file. ${firstIssue(parsed.error)}.`)
  return parsed.data
}
