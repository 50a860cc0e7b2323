import { foldCase } from '../../../lib/fold-case'
import type { Outcome, Summary } from '../../../trace/summary'
import type { SessionRecord } from '../../../worker/api'
import type { CatalogUpdate, Hit } from '../../../worker/catalog/catalog-service'

export interface Row {
  readonly record: SessionRecord
  /** The session that it was forked from or started by, if that is still here. */
  readonly parent: SessionRecord | undefined
  /** Absent until its log has been read. */
  readonly summary: Summary | undefined
  readonly outcome: string | undefined
  readonly hit: Hit | undefined
}

const OUTCOMES: Record<Outcome, string> = {
  completed: 'Completed',
  aborted: 'Stopped',
  'cut-short': 'No ending',
  blocked: 'Blocked',
  error: 'Error',
  'max-tokens': 'Cut off',
  interrupted: 'Interrupted',
  limit: 'Hit a limit',
  empty: 'Not started',
  open: 'Unfinished',
  paused: 'Paused',
  damaged: 'Damaged',
}

/** What each column is sorted by. A row that has no such value comes last, whichever way they go. */
const SORT_KEYS = {
  input: ({ summary }) => summary?.input || undefined,
  answer: ({ summary }) => summary?.answer || undefined,
  path: ({ summary }) => summary?.toolPath,
  outcome: ({ outcome }) => outcome,
  steps: ({ summary }) => summary?.steps,
  tokens: ({ summary }) => summary?.tokens && summary.tokens.input + summary.tokens.output,
  cost: ({ summary }) =>
    summary?.cost?.isWhole ? summary.cost.known : summary?.cost?.known || undefined,
  time: ({ summary }) => summary?.ms,
  source: ({ summary }) => summary && `${summary.source} ${summary.model}`,
  date: ({ record }) => dateOf(record),
} satisfies Record<string, (row: Row) => string | number | undefined>

export type ColumnId = keyof typeof SORT_KEYS

const collator = new Intl.Collator('en', { numeric: true })

/** When it began, or for a log that does not say, when it was imported. */
export function dateOf({ createdAt, addedAt }: SessionRecord): number | undefined {
  return createdAt || addedAt
}

/** The sessions whose name or text has the query. Hits for another query are left out. */
export function rowsOf(
  records: readonly SessionRecord[],
  catalog: Pick<CatalogUpdate, 'summaries' | 'owned' | 'query' | 'hits'>,
  query: string,
): Row[] {
  const byId = new Map(records.map((record) => [record.id, record]))
  const wanted = foldCase(query)

  return records.flatMap((record) => {
    const hit = catalog.query === query ? catalog.hits.get(record.id) : undefined
    if (!hit && !foldCase(record.name ?? '').includes(wanted)) return []

    const summary = catalog.summaries.get(record.id)
    const isRunning = summary?.outcome === 'open' && catalog.owned.has(record.id)
    const outcome = isRunning ? 'Running' : summary && OUTCOMES[summary.outcome]
    return { record, parent: byId.get(record.parent?.id ?? ''), summary, outcome, hit }
  })
}

/** `sort` is a column's id, after a minus sign for a falling order. With any other, the rows stay as they are. */
export function sortRows(rows: readonly Row[], sort = ''): readonly Row[] {
  const sign = sort.startsWith('-') ? -1 : 1
  const [, keyOf] = Object.entries(SORT_KEYS).find(([id]) => id === sort.replace(/^-/, '')) ?? []
  if (!keyOf) return rows

  return rows.toSorted((one, other) => {
    const [a, b] = [keyOf(one), keyOf(other)]
    if (a === undefined || b === undefined) return Number(a === undefined) - Number(b === undefined)

    const isNumeric = typeof a === 'number' && typeof b === 'number'
    return sign * (isNumeric ? a - b : collator.compare(String(a), String(b)))
  })
}
