import {
  blankCase,
  type CaseKind,
  type CaseShape,
  isUnwritten,
  listOf,
  promptFor,
  TAKES_NO_CASES,
  takesCases,
  withAdded,
  withoutAdded,
} from '../../../experiments/workbench/case-fields'
import type { Case } from '../../../formats/case'
import type { CaseFile } from '../../../formats/case-list'
import type { Experiment } from '../../../formats/experiment-file'
import { count } from '../../../lib/numbers'
import { admit } from '../../base/stores/admit'
import { type Notice, notify } from '../../base/stores/notices'
import { changeLater, useWorkbench } from '../use-experiment'
import { focusCase } from './case-focus'
import { currentShape } from './current-shape'
import { saveCase } from './typed-case'

const SHOWN_NOTES = 5

/** The cases on screen, with all that has been typed into them. */
export function currentCases(): Case[] {
  saveCase()

  const { editing } = useWorkbench.getState()
  return editing ? listOf(editing.experiment) : []
}

function change(changes: Partial<Pick<Experiment, 'cases' | 'prompt'>>): void {
  useWorkbench.getState().editing?.change(changes)
}

function changeCasesLater(id: string, to: (cases: Case[]) => Experiment['cases']): Promise<void> {
  saveCase()
  return changeLater(id, (now) => ({ cases: to(listOf(now)) }))
}

/** What an experiment will ask of its cases once it has some. */
function shapeForAdding(experiment: Experiment): CaseShape {
  return currentShape({ ...experiment, prompt: promptFor(experiment) })
}

/** Puts the cursor in a new case at the end. */
export function addBlankCase(experiment: Experiment, kind: CaseKind): void {
  const cases = withAdded(currentCases(), [blankCase(kind, shapeForAdding(experiment))])

  change({ cases, prompt: promptFor(experiment) })
  focusCase(cases.length - 1)
}

export function replaceCase(row: number, written: Case): void {
  change({ cases: currentCases().toSpliced(row, 1, written) })
}

/** The copy goes below, since of two cases that are alike the first has their runs. */
export function duplicateCase(row: number): void {
  const cases = currentCases()

  change({ cases: cases.toSpliced(row + 1, 0, cases[row] ?? {}) })
  focusCase(row + 1)
}

export function moveCase(row: number, to: number): void {
  const cases = currentCases()

  change({ cases: cases.toSpliced(row, 1).toSpliced(to, 0, cases[row] ?? {}) })
  focusCase(to, 'menu')
}

/** `rows` are in their order. A blank case takes the place of the last one, so that there is somewhere to type. */
export function removeCases(id: string, shape: CaseShape, rows: readonly number[]): void {
  const cases = currentCases()
  const gone = new Set(rows)
  const left = cases.filter((_, row) => !gone.has(row))
  const blank = shape.wanted.length > 0 ? [blankCase('message', shape)] : []

  const putBack = (now: Case[]): Case[] => {
    const all = left.length === 0 ? withAdded(now, []) : [...now]
    for (const row of rows) all.splice(row, 0, cases[row] ?? {})
    return all
  }

  const [first = 0] = rows
  change({ cases: left.length > 0 ? left : blank })
  focusCase(Math.max(0, Math.min(first, left.length - 1)), 'menu')
  if (rows.every((row) => isUnwritten(cases[row] ?? {}))) return

  notify({
    text: `Removed ${rows.length === 1 ? `case ${first + 1}` : count(rows.length, 'case')}.`,
    undo: () => changeCasesLater(id, putBack),
  })
}

/** Adds the cases that `read` gives for the experiment as it is by then. `instead` is offered beside Undo, and follows one. */
export function addCases(
  id: string,
  read: (shape: CaseShape) => CaseFile,
  instead?: Notice['action'],
): Promise<void> {
  saveCase()

  return changeLater(id, (now) => {
    const shape = shapeForAdding(now)
    if (!takesCases(now, shape)) throw new Error(TAKES_NO_CASES)

    const { cases: given, notes } = read(shape)
    // As they are stored, so that Undo knows them again.
    const added = admit(given)
    const cases = withAdded(listOf(now), added)
    const kept = cases.length - added.length

    const undo = (): Promise<void> =>
      changeCasesLater(id, (latest) => {
        const left = withoutAdded(latest, added)
        if (left.length === 0) return kept === 0 ? now.cases : left
        return left.length === kept ? [...left, ...listOf(now).slice(kept)] : left
      })
    const action = instead && { ...instead, run: () => undo().then(instead.run) }

    notify({ text: describeAdded(added.length, notes), undo, action })
    if (useWorkbench.getState().editing?.id === id) focusCase(kept, 'menu')
    return { cases, prompt: now.start ? promptAtStop(now, added) : promptFor(now) }
  })
}

/** From a stop there need be no prompt, and cases may only fill the agent's variables. */
function promptAtStop(experiment: Experiment, added: readonly Case[]): string {
  return added.some((one) => 'message' in one) ? promptFor(experiment) : experiment.prompt
}

function describeAdded(added: number, notes: readonly string[]): string {
  const more = notes.length - SHOWN_NOTES

  return [
    `Added ${count(added, 'case')}.`,
    ...(more > 0 ? [`${count(more, 'other row')} left out.`] : []),
    ...notes.slice(-SHOWN_NOTES),
  ].join('\n')
}
