import type { Assertion } from '../../../formats/assertion'
import type { Marked } from '../../../formats/experiment-file'
import { notify } from '../../base/stores/notices'
import { useSession, whenCurrent } from '../../base/stores/session'
import { connectionForStep } from '../workbench/connection-for'
import { showInvestigation, useMarks } from './marks'
import { causeService } from './service'

/** Stores an investigation of a reply or call of the session on screen, and shows it. Nothing is run yet. */
export function investigate(place: Omit<Marked, 'session'>, assert: Assertion[]): Promise<void> {
  return whenCurrent(async () => {
    const { id: session } = useSession.getState()
    const { connection, remark } = connectionForStep(place.step)
    const service = await causeService()
    const id = await service.investigate({ ...place, session }, assert)

    if (connection && (await service.read(id)).lacksServer) {
      await service.connect(id, connection)
      if (remark) notify({ text: remark })
    }
    showInvestigation(id)
  })
}

/** Of a place in the session on screen, if its investigation has found one. */
export async function decisiveStepOf(place: Omit<Marked, 'session'>): Promise<number | undefined> {
  const { id } = useSession.getState()
  const mark = useMarks
    .getState()
    .marks.findLast(
      ({ session, step, callId }) =>
        session === id && step === place.step && callId === place.callId,
    )
  const cause = mark && (await (await causeService()).read(mark.id)).cause

  return cause?.verdict === 'step' ? cause.step : undefined
}
