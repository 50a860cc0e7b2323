import type { Assertion } from '../../../formats/assertion'
import type { Marked } from '../../../formats/experiment-file'
import type { SessionRecord } from '../../../worker/api'
import { experimentService, openExperiment } from '../../base/stores/experiments'
import { notify } from '../../base/stores/notices'
import { useSession, whenCurrent } from '../../base/stores/session'
import { currentRecord, nameOf } from '../../base/stores/sessions'
import { connectionForStep } from './connection-for'

/** Opens the workbench on reruns of the session on screen, without and with the user's edit. */
export function testMyEdit(
  place: Omit<Marked, 'session'>,
  assert: Assertion[],
  decisiveStep?: number,
): Promise<void> {
  return whenCurrent(async () => {
    const { id: session, opened } = useSession.getState()
    const { connection, remark } = connectionForStep(place.step)
    const test = { place, assert, decisiveStep, forkedAt: forkedAt(opened) }
    const { fromSession } = await experimentService()

    openExperiment(
      await fromSession.addEditTest(session, test, nameOf(currentRecord()), connection),
    )
    if (remark) notify({ text: remark })
  })
}

function forkedAt(record: SessionRecord | undefined): number | undefined {
  const { parent } = record ?? {}
  return parent?.kind === 'sub-agent' ? undefined : parent?.length
}
