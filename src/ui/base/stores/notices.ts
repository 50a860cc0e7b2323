import { create } from 'zustand'
import { messageOf } from '../../../lib/errors'

const SHOWN_MS = 10_000

export interface Notice {
  readonly text: string
  readonly tone?: 'error'
  readonly undo?: () => Promise<void>
}

export const useNotice = create<{ notice?: Notice }>(() => ({}))

/** An error stays until it is dismissed or replaced. */
export function notify(notice: Notice): void {
  useNotice.setState({ notice })
  if (notice.tone !== 'error') setTimeout(() => dismiss(notice), SHOWN_MS)
}

export function dismiss(notice: Notice): void {
  if (useNotice.getState().notice === notice) useNotice.setState({ notice: undefined })
}

/** An error is about the screen on which it came up. */
export function dismissError(): void {
  const { notice } = useNotice.getState()
  if (notice?.tone === 'error') dismiss(notice)
}

/** Starts work that nobody awaits, and tells the user if it fails. */
export function attempt(work: Promise<unknown>): void {
  work.catch((error: unknown) => notify({ tone: 'error', text: messageOf(error) }))
}
