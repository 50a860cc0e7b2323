import { proxy } from 'comlink'
import { create } from 'zustand'
import { useShallow } from 'zustand/shallow'
import type { Mark } from '../../../worker/api'
import { afterPress } from '../../base/presses'
import { attempt } from '../../base/stores/notices'
import { useSession } from '../../base/stores/session'
import { openSession } from '../../base/stores/sessions'
import { worker } from '../../base/stores/worker'

interface Marks {
  /** Of all sessions. */
  readonly marks: readonly Mark[]
  /** The investigation that the user chose last. */
  readonly chosen?: string
  /** The Cause tab is to be shown, as soon as it is there. */
  readonly isAsked: boolean
}

export const useMarks = create<Marks>(() => ({ marks: [], isAsked: false }))

export function watchMarks(): void {
  const receive = async (marks: readonly Mark[]): Promise<void> => {
    await afterPress()
    useMarks.setState({ marks })
  }
  attempt(worker.watchMarks(proxy(receive)))
}

/** The places in the session on screen that have an investigation. */
export function useMarksHere(): Mark[] {
  const id = useSession((store) => store.id)
  return useMarks(useShallow(({ marks }) => marks.filter(({ session }) => session === id)))
}

/** The one that the user chose, or else the newest. */
export function useShownMark(): Mark | undefined {
  const chosen = useMarks((store) => store.chosen)
  const marks = useMarksHere()
  return marks.find(({ id }) => id === chosen) ?? marks.at(-1)
}

/** Brings an investigation of the session on screen into view. */
export function showInvestigation(id: string): void {
  useMarks.setState({ chosen: id, isAsked: true })
}

export async function openInvestigation({ id, session }: Mark): Promise<void> {
  await openSession(session)
  showInvestigation(id)
}

/** Calls `show` for each `showInvestigation`, also for one that came before. Gives a way to stop. */
export function onCauseAsked(show: () => void): () => void {
  const answer = ({ isAsked }: Marks): void => {
    if (!isAsked) return

    useMarks.setState({ isAsked: false })
    show()
  }

  answer(useMarks.getState())
  return useMarks.subscribe(answer)
}
