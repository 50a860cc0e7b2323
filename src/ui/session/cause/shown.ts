import { create } from 'zustand'
import type { ExperimentUpdate, ShownInvestigation } from '../../../worker/api'

interface Shown extends Pick<ExperimentUpdate, 'access' | 'isRunning'> {
  /** Absent until it has been read. */
  readonly investigation?: ShownInvestigation
  /** Why it cannot be read. */
  readonly failure?: string
  /** Counts up whenever the worker has other results, or a changed investigation. */
  readonly revision: number
}

/** The investigation beside the session on screen. `isRunning` is true during any work on it. */
export const useShown = create<Shown>(() => ({ access: 'own', isRunning: false, revision: 0 }))

export interface InvestigationProps {
  readonly investigation: ShownInvestigation
}
