import { create } from 'zustand'
import type { Span } from '../../../trace/span'
import type { ExperimentUpdate, ShownInvestigation } from '../../../worker/api'
import { useSession } from '../../base/stores/session'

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

/** Whether a span is the decisive step of the session on screen, or its reply, or one of its calls. */
export function useIsDecisive(span: Span): boolean {
  return useShown(({ investigation }) => {
    if (investigation?.cause.verdict !== 'step' || investigation.phase !== 'idle') return false

    const step = useSession.getState().view.trace.steps[investigation.cause.step - 1]
    const part = span.kind === 'call' ? span.request : span
    return step !== undefined && (part === step || part === step.request)
  })
}
