import type { Assertion } from '../../../formats/assertion'
import { experimentService, openExperiment } from '../../base/stores/experiments'
import { notify } from '../../base/stores/notices'
import { useSession, whenCurrent } from '../../base/stores/session'
import { currentRecord, nameOf } from '../../base/stores/sessions'
import { connectionForStep } from './connection-for'

/** A step of the session on screen, or with none the user's last request. With `assert`, the step's whole turn. */
export interface Taken {
  readonly step: number | undefined
  readonly assert?: Assertion[]
}

/** Gives the new experiment's id, and what to tell of its model. */
function addExperiment(taken: Taken): Promise<{ id: string; remark?: string }> {
  return whenCurrent(async () => {
    const place = { ...taken, session: useSession.getState().id }
    const { connection, remark } = connectionForStep(taken.step)
    const { fromSession } = await experimentService()

    return { id: await fromSession.addFromStep(place, nameOf(currentRecord()), connection), remark }
  })
}

export async function openInWorkbench(step: number | undefined): Promise<void> {
  const { id, remark } = await addExperiment({ step })

  openExperiment(id)
  if (remark) notify({ text: remark })
}

function tellAdded(id: string, text: string): void {
  notify({ text, action: { label: 'Open', run: () => openExperiment(id) } })
}

export async function addToNew(taken: Taken): Promise<void> {
  const { id, remark = '' } = await addExperiment(taken)
  tellAdded(id, `Added as the first case of a new experiment. ${remark}`.trim())
}

export function addAsCase(taken: Taken, id: string, name: string): Promise<void> {
  return whenCurrent(async () => {
    const { id: session } = useSession.getState()
    const number = await (await experimentService()).fromSession.addStepAsCase(
      { ...taken, session },
      id,
    )

    tellAdded(id, `Added as case ${number} of “${name}”.`)
  })
}
