import type { Assertion } from '../../../formats/assertion'
import type { Marked } from '../../../formats/experiment-file'
import { useSession, whenCurrent } from '../../base/stores/session'
import { showInvestigation, useMarks } from './marks'
import { causeService } from './service'

/** Stores an investigation of a reply or call of the session on screen, and shows it. Nothing is run yet. */
export function investigate(place: Omit<Marked, 'session'>, assert: Assertion[]): Promise<void> {
  return whenCurrent(async () => {
    const { id: session } = useSession.getState()
    showInvestigation(await (await causeService()).investigate({ ...place, session }, assert))
  })
}

/** Of a place in the session on screen, if its investigation has found one. */
export async function decisiveStepOf(place: Omit<Marked, 'session'>): Promise<number | undefined> {
  const { id } = useSession.getState()
  const mark = useMarks
    .getState()
    .marks.find(
      ({ session, step, callId }) =>
        session === id && step === place.step && callId === place.callId,
    )
  const cause = mark && (await (await causeService()).read(mark.id)).cause

  return cause?.verdict === 'step' ? cause.step : undefined
}
