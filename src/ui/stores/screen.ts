import { create } from 'zustand'
import { persist } from 'zustand/middleware'

export type DialogName = 'connection' | 'compare' | 'replay' | 'shortcuts'
export type InspectorTab = 'Summary' | 'Request' | 'Diff' | 'State' | 'Raw'

interface Screen {
  readonly dialog: DialogName | undefined
  readonly inspectorTab: InspectorTab
}

export const useScreen = create<Screen>(() => ({ dialog: undefined, inspectorTab: 'Summary' }))

export function showDialog(dialog: DialogName | undefined): void {
  useScreen.setState({ dialog })
}

interface Preferences {
  /** Absent until the user chooses, so that the system's is used. */
  readonly theme?: 'light' | 'dark'
  /** Unsent messages, by session. */
  readonly drafts: Readonly<Record<string, string | undefined>>
}

export const usePreferences = create(
  persist<Preferences>(() => ({ drafts: {} }), { name: 'stepwell.preferences' }),
)
