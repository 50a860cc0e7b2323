import * as z from 'zod'
import { tryJson } from '../lib/json'

const listSchema = z.array(z.object({ id: z.string() }))

const modelsSchema = z.union([
  listSchema,
  // Ollama gives `null` when it has no model.
  z.object({ data: listSchema.nullable() }).transform(({ data }) => data ?? []),
])

/** The names in a server's answer to `/models`, or nothing if that is no such list. */
export async function modelsIn(response: Response): Promise<string[] | undefined> {
  const models = modelsSchema.safeParse(tryJson(await response.text())).data
  return models && [...new Set(models.map(({ id }) => id.replace(/^models\//, '')))].sort()
}
