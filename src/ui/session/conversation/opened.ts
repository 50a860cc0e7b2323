import { create } from 'zustand'
import type { Span } from '../../../trace/span'
import { usePlayback } from '../../base/stores/cursor'
import { useSession } from '../../base/stores/session'
import type { Opened } from './outline'
import { rowShowing } from './shown-spans'

interface OpenedStore {
  readonly opened: Opened
  /** The row to keep in view, by its span or its key. With none, the conversation follows its end. */
  readonly target: { readonly row: Span | string } | undefined
  /** Counts the times that it was sent to its end, from wherever the user had scrolled to. */
  readonly endRequests: number
  /** The row that shows the selection, which may be a step or an event with no row of its own. */
  readonly selected: Span | undefined
}

const CLOSED: OpenedStore = {
  opened: new Set(),
  target: undefined,
  endRequests: 0,
  selected: undefined,
}

/** What is open in the shown session's conversation. It outlasts a look at another tab. */
export const useOpened = create(() => CLOSED)

/** Brings a row into view, and opens its fold and the sub-agents that it is `within`. */
export function revealRow(row: Span, within: readonly string[] = []): void {
  useOpened.setState(({ opened }) => ({
    opened: new Set([...opened, ...within, row]),
    target: { row },
  }))
}

/** Opens or closes what stands behind the row `key`, which stays in view. */
export function setOpen(key: string, parts: readonly (Span | string)[], isOpen: boolean): void {
  const opened = new Set(useOpened.getState().opened)

  for (const part of parts) {
    if (isOpen) opened.add(part)
    else opened.delete(part)
  }
  useOpened.setState({ opened, target: { row: key } })
}

export function closeAll(): void {
  useOpened.setState({ opened: CLOSED.opened, target: undefined })
}

/** Goes to the last row, unless one is selected. Playback moves the cursor all the time, so it lets the user scroll away. */
export function followEnd(): void {
  if (useSession.getState().selection) return

  const added = usePlayback.getState().playing ? 0 : 1
  useOpened.setState(({ endRequests }) => ({ target: undefined, endRequests: endRequests + added }))
}

useSession.subscribe(({ id, view, selection }, before) => {
  if (view.trace !== before.view.trace) useOpened.setState(CLOSED)
  if (view.at !== before.view.at) followEnd()
  if (selection === before.selection) return

  const row = selection && rowShowing({ id, ...view, subAgents: [] }, selection.seq, selection.span)
  useOpened.setState({ selected: row })

  if (row) revealRow(row)
  else useOpened.setState({ target: undefined })
})
