import { patternsIn } from '../agent/schema-patterns'
import { CodeError } from './program'
import type { Sandbox } from './sandbox'

const TRY_ALL = `([patterns, texts]) => patterns.forEach((pattern) => {
  let expression
  try { expression = new RegExp(pattern, 'u') } catch { return }
  for (const text of texts) expression.test(text)
})`

function textsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value]
  return value instanceof Object
    ? Object.entries(value).flatMap(([key, inner]) => [key, ...textsIn(inner)])
    : []
}

/** Nothing can stop a regular expression outside the sandbox, so a schema's patterns are tried inside it first. */
export async function assertPatternsEnd(
  sandbox: Sandbox,
  schema: unknown,
  value: unknown,
): Promise<void> {
  const patterns = patternsIn(schema)
  if (patterns.length === 0) return

  await sandbox
    .run({ main: TRY_ALL, input: [patterns, [...new Set(textsIn(value))]] })
    .catch((error: unknown) => {
      throw error instanceof CodeError
        ? new Error(`A pattern in the schema is too slow for this value. ${error.message}`)
        : error
    })
}
