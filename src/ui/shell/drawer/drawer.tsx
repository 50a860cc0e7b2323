import './drawer.css'
import { TextSearch } from 'lucide-react'
import { type ReactNode, useMemo, useState } from 'react'
import { Button } from '../../base/controls/button'
import { ShowOlder } from '../../base/controls/show-older'
import { openSessionsScreen } from '../../base/stores/navigation'
import { nameOf, useSessionList } from '../../base/stores/sessions'
import { SessionRow } from './session-row'
import { nestSessions } from './tree'

const PAGE = 100

/** The sessions by name, for switching between them without leaving the screen. */
export function Drawer(): ReactNode {
  const records = useSessionList((store) => store.records)
  const [query, setQuery] = useState('')
  const [shown, setShown] = useState(PAGE)

  const rows = useMemo(() => {
    const wanted = query.trim().toLowerCase()
    return nestSessions(records.filter((record) => nameOf(record).toLowerCase().includes(wanted)))
  }, [records, query])

  return (
    <nav className="drawer" aria-label="Sessions">
      <input
        type="search"
        aria-label="Search sessions by name"
        placeholder="Search by name"
        value={query}
        onChange={(e) => setQuery(e.target.value)}
      />

      <ul className="scroller">
        {rows.slice(0, shown).map((row) => (
          <SessionRow key={row.record.id} {...row} />
        ))}
        {rows.length === 0 && query && <li className="empty">No session has that name.</li>}
        {rows.length > shown && <ShowOlder onClick={() => setShown(shown + PAGE)} />}
      </ul>
      {query.trim() && (
        <Button icon={TextSearch} onClick={() => openSessionsScreen(query)}>
          Search the full text
        </Button>
      )}
    </nav>
  )
}
