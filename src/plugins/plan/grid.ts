import type { PlanNode } from './dag'

/** A place for each node, a column to the right of those that it waits for. Linear in the plan's size. */
export function gridOf(nodes: readonly PlanNode[]): { column: number; row: number }[] {
  const needs = new Map(nodes.map(({ id, depends_on }) => [id, depends_on]))
  const columns = new Map<string, number>()
  const filled = new Map<number, number>()

  // A node is marked before its needs are followed, so that a cycle in an imported log still ends.
  const columnOf = (id: string): number => {
    if (!columns.has(id))
      columns.set(id, 0).set(id, Math.max(-1, ...(needs.get(id) ?? []).map(columnOf)) + 1)
    return columns.get(id) ?? 0
  }

  return nodes.map(({ id }) => {
    const column = columnOf(id)
    const row = filled.get(column) ?? 0

    filled.set(column, row + 1)
    return { column, row }
  })
}
