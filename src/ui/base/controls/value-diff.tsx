import './value-diff.css'
import { type ReactNode, useMemo, useState } from 'react'
import { groupBy } from '../../../lib/group-by'
import {
  type JsonChange,
  jsonDiff,
  textsOf,
  type ValueChange,
  type WritingChange,
} from '../../../lib/json-diff'
import { count } from '../../../lib/numbers'
import { oneLine } from '../../../lib/shorten'
import { Button } from './button'
import { type DiffProps, DiffView } from './diff-view'

const PARTS_AT_A_TIME = 20
const NAMED_PLACES = 3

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
  const tally = [...groupBy(parts, verbOf)].map(([verb, { length }]) => `${length} ${verb}`)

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

function verbOf({ before, after }: ValueChange): string {
  if (before && after) return 'changed'
  return after ? 'added' : 'removed'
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

  return (
    <>
      {Array.from(parts.slice(0, limit).entries(), ([place, change]) => (
        <Part key={`${place} ${change.path}`} change={change} />
      ))}
      {parts.length > limit && (
        <Button onClick={() => setLimit(limit * 4)}>
          Show more ({count(parts.length - limit, 'part')} left)
        </Button>
      )}
    </>
  )
}

function Part({ change }: { readonly change: ValueChange }): ReactNode {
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
      <DiffView {...texts} />
    </figure>
  )
}
