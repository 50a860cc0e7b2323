import type { ReactElement } from 'react'
import { create } from 'zustand'
import { persist } from 'zustand/middleware'
import { admit, useKnownKeys } from './admit'

export type InspectorTab = 'Summary' | 'Request' | 'Diff' | 'State' | 'Raw'

export interface TablePage {
  /** What is searched for. */
  readonly sessions: string
  readonly sort?: string
}

/** A screen that takes the session's place. An empty id stands for the list of experiments. */
export type Page = { readonly experiment: string } | { readonly attach: '' } | TablePage

interface Screen {
  readonly dialog: ReactElement | undefined
  readonly inspectorTab: InspectorTab
  readonly page: Page | undefined
  /** Counts up each time an experiment is opened, so that the page reads the experiment again. */
  readonly visits: number
}

export const useScreen = create<Screen>(() => ({
  dialog: undefined,
  inspectorTab: 'Summary',
  page: undefined,
  visits: 0,
}))

export function showDialog(dialog: ReactElement): void {
  useScreen.setState({ dialog })
}

export function closeDialog(): void {
  useScreen.setState({ dialog: undefined })
}

interface Preferences {
  /** Absent until the user chooses, so that the system's theme is used. */
  readonly theme?: 'light' | 'dark'
  readonly isDrawerOpen?: boolean
  /** Unsent messages by session, unsent results by session and call, and what should have happened by session and step. */
  readonly drafts: Readonly<Record<string, string | undefined>>
}

export const usePreferences = create(
  persist<Preferences>(() => ({ drafts: {} }), { name: 'stepwell.preferences' }),
)

export function setDraft(place: string, typed: string): void {
  const text = admit(typed) || undefined
  usePreferences.setState(({ drafts }) => ({ drafts: { ...drafts, [place]: text } }))
}

/** Removes the drafts of some sessions, which may quote them. Gives a function that puts them back. */
export function removeDrafts(sessions: readonly string[]): () => void {
  const all = Object.entries(usePreferences.getState().drafts)
  const removed = all.filter(([place]) => sessions.some((id) => place.includes(id)))

  usePreferences.setState({
    drafts: Object.fromEntries(all.filter((one) => !removed.includes(one))),
  })
  return () => {
    for (const [place, text = ''] of removed) setDraft(place, text)
  }
}

// A key that was pasted into a draft first, and into its own field only then.
useKnownKeys.subscribe(() => {
  const { drafts } = usePreferences.getState()
  const admitted = admit(drafts)
  if (admitted !== drafts) usePreferences.setState({ drafts: admitted })
})

export function switchTheme(): void {
  const system = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light'
  usePreferences.setState(({ theme = system }) => ({ theme: theme === 'dark' ? 'light' : 'dark' }))
}

export function switchDrawer(): void {
  usePreferences.setState(({ isDrawerOpen }) => ({ isDrawerOpen: !isDrawerOpen }))
}
