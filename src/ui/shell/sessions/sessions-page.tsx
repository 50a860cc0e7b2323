import './sessions.css'
import { type ReactNode, useEffect, useMemo } from 'react'
import { count } from '../../../lib/numbers'
import { PageHeader } from '../../base/controls/page-header'
import { Empty } from '../../base/controls/panel'
import { admit } from '../../base/stores/admit'
import { hrefOf, writeRoute } from '../../base/stores/route'
import { type TablePage, useScreen } from '../../base/stores/screen'
import { useSessionList } from '../../base/stores/sessions'
import { openCatalog, useCatalog } from './catalog'
import { PickedActions } from './picked-actions'
import { rowsOf, sortRows } from './rows'
import { Table } from './table'

function showTable(page: TablePage): void {
  useScreen.setState({ page })
  writeRoute(page, 'replace')
}

export function SessionsPage({ page }: { readonly page: TablePage }): ReactNode {
  const records = useSessionList((store) => store.records)
  const catalog = useCatalog()
  const query = page.sessions.trim()

  useEffect(openCatalog, [])

  // The last query's rows stay until the first answer to this one, so that typing does not blank the table.
  const answered = catalog.isLive ? catalog.query : query
  const rows = useMemo(
    () => sortRows(rowsOf(records, catalog, answered), page.sort),
    [records, catalog, answered, page.sort],
  )

  const total = records.length
  const unread = Math.max(
    catalog.unread,
    records.filter(({ id }) => !catalog.summaries.has(id)).length,
  )
  const isSearching = !catalog.isLive || catalog.query !== query || catalog.unsearched > 0
  const isComplete = unread === 0 && !isSearching
  const isReading = catalog.isLive && unread > 0
  const found = `${query && `${rows.length.toLocaleString('en')} of `}${count(total, 'session')}`

  return (
    <main className="sessions-page">
      <PageHeader title="Sessions" />
      <div className="row sessions-tools">
        <input
          type="search"
          aria-label="Search the full text"
          placeholder="Search messages, replies, calls, results and notes"
          value={page.sessions}
          // biome-ignore lint/a11y/noAutofocus: searching is what the screen is opened for.
          autoFocus={matchMedia('(pointer: fine)').matches}
          onChange={(event) => showTable({ ...page, sessions: admit(event.target.value) })}
        />
        <output className="grow clip muted" aria-label="Sessions found" aria-busy={!isComplete}>
          {found}
          {query && !isComplete && ' so far'}
          {catalog.cutAt && `, by the first ${catalog.cutAt} characters`}
          {isReading && ` · ${unread.toLocaleString('en')} still to read`}
        </output>
        {isReading && <progress aria-label="Sessions read" value={total - unread} max={total} />}
        <PickedActions rows={rows} />
      </div>
      {catalog.failure !== undefined && (
        <p className="problem padded" role="alert">
          Not all sessions could be read, so a search may miss some. Reload the page to try again.{' '}
          {catalog.failure}
        </p>
      )}
      {rows.length === 0 && query && isComplete ? (
        <Empty>No session has “{query}” in its name or its text.</Empty>
      ) : (
        <Table
          rows={rows}
          view={hrefOf(page)}
          sort={page.sort}
          onSort={(sort) => showTable({ ...page, sort })}
        />
      )}
    </main>
  )
}
