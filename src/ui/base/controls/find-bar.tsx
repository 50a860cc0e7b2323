import './find-bar.css'
import { ChevronDown, ChevronUp, Search } from 'lucide-react'
import { type KeyboardEvent, type ReactNode, useDeferredValue, useMemo, useState } from 'react'
import { findText, MAX_MATCHES, type Match } from '../../../lib/find-text'
import { groupBy } from '../../../lib/group-by'
import { IconButton } from './button'
import type { Mark } from './long-text'

/** So many matches on each side of the current one are marked, which is more than fit in view. */
const MARKED = 300

export interface Found {
  readonly current: Match | undefined
  /** By the name of the text that they are in. */
  readonly marks: ReadonlyMap<string, readonly Mark[]>
}

interface Find {
  readonly query: string
  readonly found: Found
  /** Such as `2 of 14`. */
  readonly status: string
  readonly ask: (query: string) => void
  readonly move: (by: number) => void
}

/** A search through the named texts of a value. */
export function useFind<Value>(
  value: Value,
  textsOf: (value: Value) => Iterable<[string, string]>,
): Find {
  const [query, setQuery] = useState('')
  const [moved, setMoved] = useState({ query, by: 0 })
  const wanted = useDeferredValue(query)
  const matches = useMemo(() => findText(textsOf(value), wanted), [textsOf, value, wanted])

  const { length } = matches
  const steps = moved.query === wanted ? moved.by : 0
  const index = length && ((steps % length) + length) % length
  const total = length.toLocaleString('en') + (length === MAX_MATCHES ? '+' : '')

  return {
    query,
    found: useMemo(() => foundAt(matches, index), [matches, index]),
    status: wanted && (length ? `${(index + 1).toLocaleString('en')} of ${total}` : 'No match'),
    ask: setQuery,
    move: (by) => setMoved({ query, by: (query === wanted ? index : 0) + by }),
  }
}

function foundAt(matches: readonly Match[], index: number): Found {
  const current = matches[index]
  const marks = matches
    .slice(Math.max(0, index - MARKED), index + MARKED)
    .map((match) => ({ ...match, isCurrent: match === current }))

  return { current, marks: groupBy(marks, ({ place }) => place) }
}

interface FindBarProps {
  readonly label: string
  readonly find: Find
}

export function FindBar({
  label,
  find: { query, found, status, ask, move },
}: FindBarProps): ReactNode {
  const onKeyDown = ({ key, shiftKey }: KeyboardEvent): void => {
    if (key === 'Enter') move(shiftKey ? -1 : 1)
  }

  return (
    <div className="value-find">
      <Search aria-hidden />
      <input
        type="search"
        aria-label={label}
        placeholder="Find"
        value={query}
        onChange={(event) => ask(event.target.value)}
        onKeyDown={onKeyDown}
      />
      <small aria-live="polite">{status}</small>
      {found.current && (
        <>
          <IconButton repeats icon={ChevronUp} label="Previous match" onClick={() => move(-1)} />
          <IconButton repeats icon={ChevronDown} label="Next match" onClick={() => move(1)} />
        </>
      )}
    </div>
  )
}
