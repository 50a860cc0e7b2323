import { create } from 'zustand'

export type Side = 'Setup' | 'Results'
export type ResultsTab = 'Answers' | 'Scores' | 'Tool paths' | 'Suggestions'

interface ShownTabs {
  readonly side: Side
  readonly tab: ResultsTab
  /** The column that Suggestions is for, if the user has chosen one. */
  readonly columnToFix: string | undefined
}

/** The workbench's tabs. `side` counts only in a narrow window, where the two sides are tabs too. */
export const useShownTabs = create<ShownTabs>(() => ({
  side: 'Results',
  tab: 'Answers',
  columnToFix: undefined,
}))
