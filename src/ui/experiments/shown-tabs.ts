import { create } from 'zustand'

export type Side = 'Setup' | 'Results'
export type ResultsTab = 'Answers' | 'Scores' | 'Tool paths'

/** The workbench's tabs. `side` counts only in a narrow window, where the two sides are tabs too. */
export const useShownTabs = create<{ side: Side; tab: ResultsTab }>(() => ({
  side: 'Results',
  tab: 'Answers',
}))
