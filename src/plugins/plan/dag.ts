import * as z from 'zod'

export const nodeSchema = z.object({
  id: z.string(),
  description: z.string(),
  depends_on: z.array(z.string()),
})

export type PlanNode = z.infer<typeof nodeSchema>

/** Models number their nodes as often as they name them. */
export const writtenIdSchema = z.union([z.string().trim().min(1), z.number()]).transform(String)

/** A node as a model writes it. */
export const writtenNodeSchema = z.object({
  id: writtenIdSchema,
  description: z.string(),
  depends_on: z
    .array(writtenIdSchema)
    .nullish()
    .transform((ids) => [...new Set(ids ?? [])]),
})

/** Why `nodes` is no DAG that can be walked, if it is not. */
export function dagProblem(nodes: readonly PlanNode[], maxNodes: number): string | undefined {
  if (nodes.length === 0) return 'the plan has no nodes'
  if (nodes.length > maxNodes)
    return `the plan has ${nodes.length} nodes, over the limit of ${maxNodes}`

  const ids = new Set<string>()
  for (const { id } of nodes) {
    if (ids.has(id)) return `two nodes have the id "${id}"`
    ids.add(id)
  }

  for (const { id, depends_on } of nodes) {
    const unknown = depends_on.find((other) => !ids.has(other))
    if (unknown !== undefined) return `"${id}" depends on "${unknown}", which is not in the plan`
  }

  const cycle = findCycle(nodes)
  return cycle && `the plan has a cycle: ${cycle.join(' → ')}`
}

function findCycle(nodes: readonly PlanNode[]): string[] | undefined {
  const needs = new Map(nodes.map(({ id, depends_on }) => [id, depends_on]))
  const cleared = new Set<string>()

  const search = (ids: Iterable<string>, path: string[]): string[] | undefined => {
    for (const id of ids) {
      if (cleared.has(id)) continue
      if (path.includes(id)) return [...path.slice(path.indexOf(id)), id]

      const cycle = search(needs.get(id) ?? [], [...path, id])
      if (cycle) return cycle
      cleared.add(id)
    }
    return undefined
  }
  return search(needs.keys(), [])
}
