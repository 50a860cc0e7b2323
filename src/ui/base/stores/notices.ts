import { create } from 'zustand'
import { messageOf } from '../../../lib/errors'

/** A deleted session is purged after a minute, so no Undo may be offered for that long. */
const LONGEST_SHOWN_MS = 45_000

export interface Notice {
  readonly text: string
  readonly tone?: 'error'
  /** Undoes that one change, in the thing where it was made, and leaves later changes. */
  readonly undo?: () => Promise<void>
  /** Something that the user may want next. */
  readonly action?: { readonly label: string; readonly run: () => void | Promise<void> }
}

export interface ShownNotice extends Notice {
  readonly id: number
  /** It came up in the dialog that is open, where it must be, since the page cannot be reached. */
  readonly isInDialog: boolean
}

export const useNotices = create<{ notices: readonly ShownNotice[] }>(() => ({ notices: [] }))

let lastId = 0
let isDialogOpen = false

function update(change: (notices: readonly ShownNotice[]) => ShownNotice[]): void {
  useNotices.setState(({ notices }) => ({ notices: change(notices) }))
}

/** Replaces the earlier notices, except for those that offer an Undo. Gives its id. */
export function notify(notice: Notice): number {
  const shown = { ...notice, id: ++lastId, isInDialog: isDialogOpen }

  update((notices) => [...notices.filter(({ undo }) => undo), shown])
  if (notice.undo) setTimeout(() => dismiss(shown.id), LONGEST_SHOWN_MS)
  return shown.id
}

export function dismiss(id: number): void {
  update((notices) => notices.filter((notice) => notice.id !== id))
}

function shownError(): ShownNotice | undefined {
  return useNotices.getState().notices.find(({ tone }) => tone === 'error')
}

/** An error is about the screen on which it came up. */
export function dismissError(): void {
  const error = shownError()
  if (error) dismiss(error.id)
}

/** Sends new notices to a dialog. The function that it returns hands them back to the page. */
export function keepNoticesInDialog(): () => void {
  isDialogOpen = true

  return () => {
    isDialogOpen = false
    update((notices) => notices.map((notice) => ({ ...notice, isInDialog: false })))
  }
}

/**
 * Starts work that nobody awaits, and tells the user if it fails. If it succeeds, the user has
 * moved on from the error that was on screen when it began.
 */
export function attempt(work: Promise<unknown>): void {
  const earlier = shownError()

  work.then(
    () => earlier && dismiss(earlier.id),
    (error: unknown) => notify({ tone: 'error', text: messageOf(error) }),
  )
}
