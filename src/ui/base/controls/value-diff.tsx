import './value-diff.css'
import { type ReactNode, useMemo, useState } from 'react'
import { groupBy } from '../../../lib/group-by'
import {
  type JsonChange,
  jsonDiff,
  rarestFirst,
  textsOf,
  type ValueChange,
  verbOf,
  type WritingChange,
} from '../../../lib/json-diff'
import { count } from '../../../lib/numbers'
import { oneLine } from '../../../lib/shorten'
import { Button } from './button'
import { type DiffProps, DiffView } from './diff-view'

const PARTS_AT_A_TIME = 20
const NAMED_PLACES = 3
/** The parts share the rows that are drawn at first, and each gets at least a few. */
const FIRST_ROWS = { all: 200, least: 10 }

const WRITINGS: Record<WritingChange['kind'], string> = {
  order: 'The keys are in another order',
  spelling: 'Spacing or escapes differ',
  moved: 'An unchanged item has moved',
}

/** Two JSON texts part by part, with their strings compared as text. Any other two as `DiffView`. */
export function ValueDiff({ before, after }: DiffProps): ReactNode {
  const [isExact, setIsExact] = useState(false)
  const changes = useMemo(() => jsonDiff(before, after), [before, after])
  if (!changes?.length) return <DiffView before={before} after={after} />

  const parts = changes.filter((change) => change.kind === 'value')
  const tally = [...groupBy(parts, verbOf)].map(
    ([verb, { length }]) => `${length.toLocaleString('en')} ${verb}`,
  )

  return (
    <div className="value-diff">
      <div className="row">
        <span className="grow muted">{tally.join(', ') || 'No value differs.'}</span>
        <Button look="quiet" aria-pressed={isExact} onClick={() => setIsExact(!isExact)}>
          Exact text
        </Button>
      </div>
      {isExact ? (
        <DiffView before={before} after={after} />
      ) : (
        <>
          <Writings changes={changes} />
          <Parts parts={parts} />
        </>
      )}
    </div>
  )
}

function Writings({ changes }: { readonly changes: readonly JsonChange[] }): ReactNode {
  const writings = changes.filter((change) => change.kind !== 'value')

  return Array.from(
    groupBy(writings, ({ kind }) => kind),
    ([kind, alike]) => {
      const places = alike.slice(0, NAMED_PLACES).map(({ path }) => path || 'the top level')
      const others = alike.length - places.length

      return (
        <p key={kind} className="value-diff-note">
          {WRITINGS[kind]}: {places.join(', ')}
          {others > 0 && ` and ${count(others, 'more place')}`}.
        </p>
      )
    },
  )
}

function Parts({ parts }: { readonly parts: readonly ValueChange[] }): ReactNode {
  const [limit, setLimit] = useState(PARTS_AT_A_TIME)
  const listed = parts.length > PARTS_AT_A_TIME ? rarestFirst(parts) : parts
  const rows = Math.max(FIRST_ROWS.least, Math.floor(FIRST_ROWS.all / parts.length))

  return (
    <>
      {Array.from(listed.slice(0, limit).entries(), ([place, change]) => (
        <Part key={`${place} ${change.path}`} change={change} firstRows={rows} />
      ))}
      {parts.length > limit && (
        <Button onClick={() => setLimit(limit + PARTS_AT_A_TIME)}>
          Show more ({count(parts.length - limit, 'part')} left)
        </Button>
      )}
    </>
  )
}

interface PartProps {
  readonly change: ValueChange
  readonly firstRows: number
}

function Part({ change, firstRows }: PartProps): ReactNode {
  const texts = useMemo(() => textsOf(change), [change])
  const path = change.path || 'The whole value'

  return (
    <figure aria-label={path}>
      <figcaption>
        <code>{path}</code>{' '}
        <small className="muted">
          {[oneLine(change.name, 60), verbOf(change)].filter(Boolean).join(' · ')}
        </small>
      </figcaption>
      <DiffView {...texts} firstRows={firstRows} />
    </figure>
  )
}
