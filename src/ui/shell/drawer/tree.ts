import { isSubAgent, keeperOf, subAgentsIn } from '../../../formats/sub-agents'
import type { SessionRecord } from '../../../worker/api'

export interface TreeRow {
  readonly record: SessionRecord
  readonly depth: number
}

/** Sessions newest first, each followed by its sub-agents and its forks, oldest first. A fork outlives its parent. */
export function nestSessions(records: readonly SessionRecord[]): TreeRow[] {
  const ids = new Set(records.map(({ id }) => id))
  const aboveOf = (record: SessionRecord): string | undefined => {
    if (ids.has(record.parent?.id ?? '')) return record.parent?.id
    return isSubAgent(record) ? keeperOf(record, records)?.id : undefined
  }

  const subAgents = subAgentsIn(records)
  const forks = new Map<string | undefined, SessionRecord[]>()
  for (const record of records.filter((other) => other.parent && !isSubAgent(other))) {
    forks.set(record.parent?.id, [record, ...(forks.get(record.parent?.id) ?? [])])
  }

  const rows = new Map<string, TreeRow>()
  const visit = (record: SessionRecord, depth: number): void => {
    if (rows.has(record.id)) return
    rows.set(record.id, { record, depth })

    const own = (subAgents.get(record.id) ?? []).filter((other) => aboveOf(other) === record.id)
    for (const below of [...own, ...(forks.get(record.id) ?? [])]) visit(below, depth + 1)
  }

  // Imported logs can name each other as parents, so what no root reaches is listed too.
  for (const record of [...records.filter((other) => !aboveOf(other)), ...records]) visit(record, 0)
  return [...rows.values()]
}
