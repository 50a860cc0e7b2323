import type { ReactNode } from 'react'
import { describeAssertion } from '../../../experiments/workbench/assertion-wording'
import { describeMessage } from '../../../experiments/workbench/history-edits'
import type { LongCase } from '../../../formats/case'
import { count } from '../../../lib/numbers'
import { asText } from '../../../tools/output'
import { useIsReadOnly } from '../use-experiment'
import { editCase } from './case-dialog'

const SHOWN_ASSERTIONS = 3

interface NoteProps {
  readonly row: number
  readonly long: LongCase
}

/** What was said before: its length, and how it ends. */
export function HistoryNote({ row, long: { history = [] } }: NoteProps): ReactNode {
  const last = history.at(-1)

  return (
    <Note row={row}>
      After {count(history.length, 'message')}, ending with {last && describeMessage(last)}
    </Note>
  )
}

/** The parts of a case that have no field in its cell. `hidden` counts such values. */
export function CaseNotes({ row, long, hidden }: NoteProps & { hidden: number }): ReactNode {
  const { assert = [], mocks = [], tags = [], description, vars } = long
  const checks = assert.map(describeAssertion)
  const chips = [
    ...tags,
    assert.length > SHOWN_ASSERTIONS && count(assert.length, 'assertion'),
    mocks.length > 0 && count(mocks.length, 'mock'),
    hidden > 0 && count(hidden, 'more value'),
  ].filter((chip) => chip !== false)
  const notes = [
    description ?? asText(vars.__description ?? ''),
    ...checks.slice(0, SHOWN_ASSERTIONS),
  ].filter(Boolean)

  return (
    <>
      {Array.from(notes.entries(), ([place, note]) => (
        <Note key={place} row={row}>
          {note}
        </Note>
      ))}
      {chips.length > 0 && (
        <ul className="row wrap case-chips">
          {Array.from(chips.entries(), ([place, chip]) => (
            <li key={place} className="clip">
              {chip}
            </li>
          ))}
        </ul>
      )}
    </>
  )
}

/** A click opens the case. The keyboard has the cell's menu for that, and so passes over it. */
function Note({ row, children }: { row: number; children: ReactNode }): ReactNode {
  return (
    <button
      type="button"
      className="muted case-note"
      tabIndex={-1}
      disabled={useIsReadOnly()}
      onClick={() => editCase(row)}
    >
      <span>{children}</span>
    </button>
  )
}
