import './value-view.css'
import { type ReactNode, useMemo } from 'react'
import type { JsonContainer } from '../../../lib/json-node'
import { type JsonRow, rootRow, textsBelow } from '../../../lib/json-rows'
import { FindBar, useFind } from './find-bar'
import { JsonTree } from './json-tree'
import { LongText } from './long-text'

/** A value with fewer characters and lines is taken in at a glance, and gets no search. */
const SHORT = { chars: 800, lines: 20 }

interface ValueViewProps {
  readonly noun: string
  readonly text: string
  readonly empty: string
  /** The text as JSON, if it is to be shown as a tree. */
  readonly json: JsonContainer | undefined
}

export function ValueView({ noun, text, empty, json }: ValueViewProps): ReactNode {
  const root = useMemo(() => json && rootRow(json), [json])
  const find = useFind(root ?? text, textsOf)
  const isLong = text.length > SHORT.chars || text.split('\n').length > SHORT.lines

  return (
    <div className="value">
      {(isLong || find.query) && <FindBar label={`Find in ${noun}`} find={find} />}
      {root ? (
        <JsonTree label={noun} root={root} found={find.found} />
      ) : (
        <pre className="value-body" dir="auto" tabIndex={isLong ? 0 : undefined}>
          {text ? (
            <LongText text={text} marks={find.found.marks.get('')} />
          ) : (
            <span className="muted">{empty}</span>
          )}
        </pre>
      )}
    </div>
  )
}

function textsOf(value: JsonRow | string): Iterable<[string, string]> {
  return typeof value === 'string' ? [['', value]] : textsBelow(value)
}
