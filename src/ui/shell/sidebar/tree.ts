import type { SessionRecord } from '../../../worker/api'

export interface TreeRow {
  readonly record: SessionRecord
  readonly depth: number
}

/** Sessions newest first, each followed by its forks, oldest first. A fork outlives its parent. */
export function nestForks(records: readonly SessionRecord[]): TreeRow[] {
  const forks = new Map<string, SessionRecord[]>()
  for (const record of records) {
    const parent = record.parent?.id
    if (parent !== undefined) forks.set(parent, [record, ...(forks.get(parent) ?? [])])
  }

  const rows = new Map<string, TreeRow>()
  const visit = (record: SessionRecord, depth: number): void => {
    if (rows.has(record.id)) return
    rows.set(record.id, { record, depth })
    for (const fork of forks.get(record.id) ?? []) visit(fork, depth + 1)
  }

  const ids = new Set(records.map(({ id }) => id))
  const roots = records.filter(({ parent }) => !parent || !ids.has(parent.id))

  // Imported logs can name each other as parents, so what no root reaches is listed too.
  for (const record of [...roots, ...records]) visit(record, 0)
  return [...rows.values()]
}
