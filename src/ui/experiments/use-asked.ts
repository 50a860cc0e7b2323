import type { Remote } from 'comlink'
import { dequal } from 'dequal'
import { startTransition, useEffect, useEffectEvent, useRef, useState } from 'react'
import { create } from 'zustand'
import type { GridSummary } from '../../experiments/workbench/grid-summary'
import { messageOf } from '../../lib/errors'
import type { ShownExperiment, VersionScore } from '../../worker/api'
import { afterPress } from '../base/presses'
import { experimentService } from '../base/stores/experiments'
import { notify } from '../base/stores/notices'
import { useWorkbench } from './use-experiment'

/** Asks a method of `worker/shown-experiment.ts` about the experiment `id`. */
type Question<T> = (shown: Remote<ShownExperiment>, id: string) => Promise<T>

/**
 * The worker's latest answer to a question about the experiment on screen, or nothing before the first.
 * It is asked again when the experiment or its results change, and when `subject` does: give what
 * else the question depends on, as a text or a number. An answer that is equal keeps its identity.
 */
export function useAsked<T>(question: Question<T>, subject?: unknown): T | undefined {
  const [answer, setAnswer] = useState<T>()
  useAnswers(question, subject, (latest) =>
    startTransition(() => setAnswer((old) => (dequal(old, latest) ? old : latest))),
  )
  return answer
}

/** As `useAsked`, for a caller that keeps the answers itself. One question is out at a time, so a slow worker is not flooded. */
export function useAnswers<T>(
  question: Question<T>,
  subject: unknown,
  onAnswer: (answer: T) => void,
): void {
  const asking = useRef({ isOut: false, isDue: false, isMounted: false })
  const ask = useEffectEvent(question)
  const receive = useEffectEvent(onAnswer)

  const askInTurn = useEffectEvent(async (): Promise<void> => {
    const state = asking.current
    state.isDue = true
    if (state.isOut) return

    state.isOut = true
    while (state.isDue && state.isMounted) {
      const { editing, access } = useWorkbench.getState()
      state.isDue = false
      if (!editing || access === 'deleted') break

      try {
        const answer = await ask((await experimentService()).shown, editing.id)
        await afterPress()
        if (state.isMounted) receive(answer)
      } catch (error) {
        if (state.isMounted && useWorkbench.getState().access !== 'deleted')
          notify({ tone: 'error', text: messageOf(error) })
      }
    }
    state.isOut = false
  })

  useEffect(() => {
    const state = asking.current
    const unsubscribe = useWorkbench.subscribe(
      ({ revision }, old) => revision !== old.revision && askInTurn(),
    )
    state.isMounted = true
    void askInTurn()

    return () => {
      state.isMounted = false
      unsubscribe()
    }
  }, [subject])
}

/** The columns' scores, the count of runs, the judge and what a run needs. It is absent at first, and follows an edit a moment later. */
export const useSummary = create<{ summary: GridSummary | undefined }>(() => ({
  summary: undefined,
}))

/** How each version did on the model of the column at `place`. It lays out every version, so use it only in a menu that is open. */
export function useVersionScores(place: number): readonly VersionScore[] {
  return useAsked((shown, id) => shown.versionScores(id, place), place) ?? []
}
