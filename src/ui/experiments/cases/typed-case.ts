import { create } from 'zustand'
import { listOf } from '../../../experiments/workbench/case-fields'
import type { Case } from '../../../formats/case'
import { messageOf } from '../../../lib/errors'
import { notify } from '../../base/stores/notices'
import { beforeGoingOn } from '../../base/stores/unsaved'
import { type Editing, useWorkbench } from '../use-experiment'

const PAUSE_MS = 300
const NO_CASE: Case = {}

interface Typed {
  readonly row: number
  readonly written: Case
}

/** The case that is being typed into. It is kept apart until typing pauses, so that a key draws one cell and not the grid. */
const useTyped = create<{ typed?: Typed }>(() => ({}))

let waiting: AbortController | undefined

/** A row's case, with all that has been typed into it. */
export function useCase({ experiment }: Editing, row: number): Case {
  const typed = useTyped((store) => (store.typed?.row === row ? store.typed.written : undefined))
  return typed ?? listOf(experiment)[row] ?? NO_CASE
}

export function typeCase(row: number, written: Case): void {
  if (useTyped.getState().typed?.row !== row) saveCase()
  useTyped.setState({ typed: { row, written } })

  const timer = setTimeout(saveCase, PAUSE_MS)
  waiting?.abort()
  waiting = new AbortController()
  waiting.signal.addEventListener('abort', () => clearTimeout(timer))
  beforeGoingOn(saveCase, waiting.signal)
}

/** Call it before the list of cases is read or changed, since what was typed is known by its row. */
export function saveCase(): void {
  const { typed } = useTyped.getState()
  const { editing } = useWorkbench.getState()
  if (!typed) return

  waiting?.abort()
  try {
    editing?.change({ cases: listOf(editing.experiment).toSpliced(typed.row, 1, typed.written) })
  } catch (error) {
    notify({ tone: 'error', text: `Case ${typed.row + 1} was not saved. ${messageOf(error)}` })
  }
  useTyped.setState({ typed: undefined })
}
