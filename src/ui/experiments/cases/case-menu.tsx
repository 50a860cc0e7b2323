import type { ReactNode } from 'react'
import { listOf, readLong, withTurn } from '../../../experiments/workbench/case-fields'
import type { Case } from '../../../formats/case'
import { type MenuItem, MoreMenu } from '../../base/controls/menu'
import { attempt } from '../../base/stores/notices'
import { type Editing, useIsReadOnly } from '../use-experiment'
import { duplicateCase, moveCase, removeCases, replaceCase } from './case-changes'
import { editCase } from './case-dialog'
import { focusCase, keepMovedFocus } from './case-focus'
import { currentShape } from './current-shape'
import { copyCases } from './transfer'

interface MenuProps {
  readonly editing: Editing
  readonly row: number
  readonly written: Case
}

export function CaseMenu({ editing: { id, experiment }, row, written }: MenuProps): ReactNode {
  const isReadOnly = useIsReadOnly()
  const shape = currentShape(experiment)
  const { length } = listOf(experiment)

  const addTurn = (): void => {
    const long = readLong(written)
    if (typeof long === 'string') return

    const talking = withTurn(long, shape)
    replaceCase(row, talking)
    focusCase(row, (talking.turns?.length ?? 1) - 1)
  }

  const changing: MenuItem[] = [
    { label: 'Edit…', hint: 'Assertions, tags, history and mocks', run: () => editCase(row) },
    { label: 'Add a turn', disabled: !shape.takesConversations, run: addTurn },
    { label: 'Duplicate', disabled: length === 0, run: () => duplicateCase(row) },
    { label: 'Move up', disabled: row === 0, run: () => moveCase(row, row - 1) },
    { label: 'Move down', disabled: row + 1 >= length, run: () => moveCase(row, row + 1) },
    { label: 'Remove', disabled: length === 0, run: () => removeCases(id, shape, [row]) },
  ]
  const copy = { label: 'Copy', disabled: length === 0, run: () => attempt(copyCases([written])) }

  return (
    <MoreMenu
      items={isReadOnly ? [copy] : changing.toSpliced(3, 0, copy)}
      label={`Actions for case ${row + 1}`}
      onClosed={keepMovedFocus}
    />
  )
}
