import { useEffect, useEffectEvent, useState } from 'react'
import { flushSync } from 'react-dom'
import { create } from 'zustand'
import { dismissError } from './notices'

/** Where an editor is, which decides what would close it. */
type Place = 'inspector' | 'panel' | 'dialog'

interface OpenEdit {
  readonly place: Place
  /** What the user knows it by. */
  readonly name: string
  /** False while it holds only what it opened with, so that it can close with no question. */
  readonly isTyped: boolean
  /** Closes the editor, or puts its saved text back. */
  readonly onDiscard: () => void
}

/** The places whose editors each kind of move would close. A dialog stands above all but the URL. */
const CLOSED_BY = {
  selection: ['inspector'],
  cursor: ['inspector', 'panel'],
  screen: ['inspector', 'panel'],
  panel: ['panel'],
  dialog: ['dialog'],
  route: ['inspector', 'panel', 'dialog'],
} satisfies Record<string, Place[]>

/** The editors that hold something which is not in the log. */
export const useUnsaved = create<{ edits: readonly OpenEdit[] }>(() => ({ edits: [] }))

export function useHasTypedText(): boolean {
  return useUnsaved(({ edits }) => edits.some(({ isTyped }) => isTyped))
}

/** For a value whose change would close editors. It stays as it was while one holds typed text. */
export function useUnlessTyping<T>(value: T): T {
  const hasTypedText = useHasTypedText()
  const [held, setHeld] = useState(value)

  if (held !== value && !hasTypedText) setHeld(value)
  return held
}

/** The editors that save by themselves when typing pauses. */
const savers = new Set<() => void>()

/** Until `signal` aborts, `save` is called before the user runs anything or leaves. */
export function beforeGoingOn(save: () => void, signal: AbortSignal): void {
  savers.add(save)
  signal.addEventListener('abort', () => savers.delete(save))
}

/** Saves what was typed too recently to have been saved. */
export function saveTyped(): void {
  for (const save of savers) save()
}

function forget(gone: readonly OpenEdit[]): void {
  useUnsaved.setState(({ edits }) => ({ edits: edits.filter((edit) => !gone.includes(edit)) }))
}

function editsClosedBy(move: keyof typeof CLOSED_BY): OpenEdit[] {
  const places: Place[] = CLOSED_BY[move]
  return useUnsaved.getState().edits.filter(({ place }) => places.includes(place))
}

/** Runs the work that saves an editor's text. Meanwhile the text counts as saved, so a fork that takes it does not ask to discard it. */
type Saving = (work: () => Promise<void>) => Promise<void>

export function useUnsavedEdit(
  isOpen: boolean,
  { place = 'panel', name = 'a field', isTyped = true, onDiscard }: Partial<OpenEdit> = {},
): Saving {
  const [isSaving, setIsSaving] = useState(false)
  const discard = useEffectEvent(() => onDiscard?.())

  useEffect(() => {
    if (!isOpen || isSaving) return

    const edit = { place, name, isTyped, onDiscard: () => discard() }
    const warn = (event: Event): void => event.preventDefault()
    useUnsaved.setState(({ edits }) => ({ edits: [...edits, edit] }))
    if (isTyped) addEventListener('beforeunload', warn)

    return () => {
      forget([edit])
      removeEventListener('beforeunload', warn)
    }
  }, [isOpen, isSaving, place, name, isTyped])

  return (work) => {
    flushSync(() => setIsSaving(true))
    return work().finally(() => setIsSaving(false))
  }
}

/** Closes the editors that a move would close, and asks first if that loses typed text. Gives false if the user says no. */
export function mayDiscard(move: keyof typeof CLOSED_BY = 'screen'): boolean {
  saveTyped()

  const edits = editsClosedBy(move)
  const typed = edits.find(({ isTyped }) => isTyped)
  if (typed && !confirm(`Discard what you have typed in ${typed.name}?`)) return false

  if (edits.length > 0) forget(edits)
  for (const { onDiscard } of edits) onDiscard()
  return true
}

/** The agent must not go on while an edit is open, since it would never see what was typed. */
export function assertSaved(): void {
  saveTyped()

  const [edit] = editsClosedBy('screen')
  if (!edit) return

  const stopWatching = useUnsaved.subscribe(() => {
    if (editsClosedBy('screen').length > 0) return
    stopWatching()
    dismissError()
  })
  throw new Error(`Finish or cancel your edit in ${edit.name} before going on.`)
}

/** A field saves as it loses the focus, which a key, a tab or Back does not cause by itself. */
export function leaveField(): void {
  const field = document.activeElement
  if (field instanceof HTMLElement && field.closest('.field, .code-editor, .prompt-editor'))
    field.blur()
}
