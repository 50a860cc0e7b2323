import './assertions.css'
import { Plus } from 'lucide-react'
import { type ReactNode, useRef } from 'react'
import { flushSync } from 'react-dom'
import {
  type AssertionForm,
  assertionOf,
  BLANK_FORM,
  type KnownTool,
} from '../../../experiments/workbench/assertion-form'
import { problemsIn } from '../../../experiments/workbench/assertion-problems'
import type { Assertion } from '../../../formats/assertion'
import { messageOf } from '../../../lib/errors'
import { sameJson } from '../../../lib/json'
import { Button } from '../controls/button'
import { notify } from '../stores/notices'
import { AssertionRow } from './assertion-row'
import { isTyped, nextId, type Row, rowsFor, savedIn } from './rows'
import { changeTypedRows, useTypedRows } from './typed-rows'

interface ListProps {
  /** Names the list. Rows that are half filled in are kept under that name. */
  readonly owner: string
  readonly assertions: readonly Assertion[]
  /** Absent where only the runs will show them. */
  readonly tools: readonly KnownTool[] | undefined
  /** Gets only assertions that can be checked, and those that were not edited as they were written. */
  readonly onChange: (assertions: Assertion[]) => void
  /** Changes the list as it is by then, on screen or not. Undo uses it. */
  readonly changeLater: (change: (now: readonly Assertion[]) => Assertion[]) => Promise<void>
}

/** A form for each assertion of an experiment or a case. */
export function AssertionList(props: ListProps): ReactNode {
  const { owner, assertions, tools, onChange, changeLater } = props
  const rows = rowsFor(assertions, useTypedRows(owner))
  const list = useRef<HTMLDivElement>(null)
  const adder = useRef<HTMLButtonElement>(null)

  const save = (changed: readonly Row[]): void => {
    try {
      if (!sameJson(savedIn(changed), assertions)) onChange(savedIn(changed))
      changeTypedRows(owner, () => changed)
    } catch (error) {
      notify({ tone: 'error', text: messageOf(error) })
    }
  }

  const edit = ({ id }: Row, place: number, form: AssertionForm): void => {
    const canBeChecked = problemsIn(form, tools).length === 0
    save(rows.with(place, { id, form, saved: canBeChecked ? assertionOf(form, tools) : undefined }))
  }

  const add = (): void => {
    flushSync(() => save([...rows, { id: nextId(rows), form: BLANK_FORM }]))
    list.current?.querySelector<HTMLElement>('fieldset:last-of-type select')?.focus()
  }

  const remove = (row: Row, place: number): void => {
    const { saved } = row
    const savedPlace = savedIn(rows.slice(0, place)).length

    const undo = async (): Promise<void> =>
      saved
        ? changeLater((now) => now.toSpliced(savedPlace, 0, saved))
        : changeTypedRows(owner, (now) => now.toSpliced(place, 0, { ...row, id: nextId(now) }))

    save(rows.toSpliced(place, 1))
    adder.current?.focus()
    if (saved || isTyped(row)) notify({ text: `Removed assertion ${place + 1}.`, undo })
  }

  return (
    <div className="stack assertions" ref={list}>
      {rows.map((row, place) => (
        <AssertionRow
          key={row.id}
          name={`Assertion ${place + 1}`}
          row={row}
          tools={tools}
          onChange={(form) => edit(row, place, form)}
          onRemove={() => remove(row, place)}
        />
      ))}
      <Button icon={Plus} ref={adder} onClick={add}>
        Add assertion
      </Button>
    </div>
  )
}
