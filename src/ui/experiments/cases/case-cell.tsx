import {
  type ClipboardEvent,
  type KeyboardEvent,
  memo,
  type ReactNode,
  useMemo,
  useRef,
} from 'react'
import { isUnwritten, kindOfCase, readLong } from '../../../experiments/workbench/case-fields'
import type { Case, LongCase } from '../../../formats/case'
import { sameJson } from '../../../lib/json'
import { attempt } from '../../base/stores/notices'
import { type Editing, useIsReadOnly, useWorkbench } from '../use-experiment'
import { addBlankCase, currentCases, replaceCase } from './case-changes'
import { focusCase, useTakesFocus } from './case-focus'
import { type Line, linesOf } from './case-lines'
import { CaseMenu } from './case-menu'
import { CaseNotes, HistoryNote } from './case-notes'
import { currentShape } from './current-shape'
import { isCopiedCases, isSpreadsheet, pasteCases } from './transfer'
import { saveCase, typeCase, useCase } from './typed-case'

interface CellProps {
  readonly editing: Editing
  readonly row: number
}

/** A case, edited in place. */
export const CaseCell = memo(function CaseCell({ editing, row }: CellProps): ReactNode {
  const { cases } = editing.experiment
  const cell = useRef<HTMLDivElement>(null)
  const written = useCase(editing, row)
  const long = useMemo(() => readLong(written), [written])
  useTakesFocus(cell, row)

  if (typeof cases === 'string') return <p className="muted">The cases are in {cases}.</p>

  return (
    <div ref={cell} className="case-cell" data-number={cases.length > 1 ? row + 1 : undefined}>
      <div className="case-body">
        {typeof long === 'string' ? (
          <p className="problem">{long}</p>
        ) : (
          <CaseFields {...{ editing, row, written, long }} />
        )}
      </div>
      <CaseMenu {...{ editing, row, written }} />
    </div>
  )
})

/** What a case with no fields sends. */
function describeBareCase({ prompt, start, fromStep, command }: Editing['experiment']): string {
  if (prompt) return prompt
  if (start) return fromStep ? `The recording, from step ${fromStep}` : 'From the stop'
  return command ? 'The command as it is' : 'No message'
}

interface FieldsProps extends CellProps {
  readonly written: Case
  readonly long: LongCase
}

function CaseFields({ editing, row, written, long }: FieldsProps): ReactNode {
  const { id, experiment } = editing
  const { turns = [], history = [] } = long
  const { lines, hidden } = linesOf(written, long, currentShape(experiment))
  const isReadOnly = useIsReadOnly()

  const setTurns = (to: string[]): void => replaceCase(row, { ...written, turns: to })

  const toNextCase = (): void => {
    if (row + 1 < currentCases().length) focusCase(row + 1)
    else if (!isUnwritten(written)) addBlankCase(experiment, kindOfCase(long))
  }

  /** After the last turn comes a new one, and a blank last turn ends the conversation. */
  const goOn = ({ turn, text }: Line, place: number): void => {
    const isLastTurn = turn === turns.length - 1
    const isDropped = isLastTurn && text === '' && turns.length > 1
    const isAdded = isLastTurn && text !== ''

    if (isAdded) setTurns([...turns, ''])
    if (isDropped) setTurns(turns.slice(0, -1))

    if (isAdded || place + 1 < lines.length) focusCase(row, isDropped ? place : place + 1)
    else toNextCase()
  }

  const onKeyDown = (event: KeyboardEvent, line: Line, place: number): void => {
    const { key, shiftKey, ctrlKey, metaKey, altKey, repeat, nativeEvent } = event
    const { turn, text } = line
    if (isReadOnly || shiftKey || ctrlKey || metaKey || altKey || nativeEvent.isComposing) return

    if (key === 'Enter') {
      event.preventDefault()
      goOn(line, place)
    }
    if (key === 'Backspace' && !repeat && text === '' && turn !== undefined && turns.length > 1) {
      event.preventDefault()
      setTurns(turns.toSpliced(turn, 1))
      focusCase(row, Math.max(0, place - 1))
    }
  }

  const onPaste = (event: ClipboardEvent, line: Line): void => {
    const text = event.clipboardData.getData('text/plain')
    const isCases = isCopiedCases(text) || isSpreadsheet(event.clipboardData)
    if (isReadOnly || line.text !== '' || !isCases) return

    const run = (): void => {
      const isAsItWas = sameJson(currentCases()[row] ?? {}, written)
      if (useWorkbench.getState().editing?.id !== id || !isAsItWas)
        throw new Error(
          'The cases were taken out, but the field has changed. Paste the text again.',
        )

      replaceCase(row, line.withText(text))
    }

    event.preventDefault()
    attempt(pasteCases(id, text, { label: 'Paste as one text', run }))
  }

  return (
    <>
      {history.length > 0 && <HistoryNote {...{ row, long }} />}
      {lines.map((line, place) => (
        <label key={line.name} className="case-line" data-turn={line.turn}>
          {line.label && (
            <span className="muted clip" aria-hidden>
              {line.label}
            </span>
          )}
          <textarea
            aria-label={`${line.name} of case ${row + 1}`}
            dir="auto"
            placeholder={line.placeholder}
            readOnly={isReadOnly}
            value={line.text}
            onChange={(event) => typeCase(row, line.withText(event.target.value))}
            onBlur={saveCase}
            onKeyDown={(event) => onKeyDown(event, line, place)}
            onPaste={(event) => onPaste(event, line)}
          />
        </label>
      ))}
      {lines.length + history.length === 0 && (
        <p className="muted case-note">{describeBareCase(experiment)}</p>
      )}
      <CaseNotes {...{ row, long, hidden }} />
    </>
  )
}
