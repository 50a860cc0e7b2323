import { choiceOn } from '../../../formats/connections/choices'
import type { Model } from '../../../log/request'
import type { ModelChoice } from '../../../providers/model'
import { useConnections } from '../../base/stores/connections'
import { experimentService, openExperiment } from '../../base/stores/experiments'
import { notify } from '../../base/stores/notices'
import { useSession, whenCurrent } from '../../base/stores/session'
import { currentRecord, nameOf } from '../../base/stores/sessions'

/** For a model with no address: that model on a connection that has it, or else one that the user works with. */
function connectionFor({ api, baseUrl, id }: Model): ModelChoice | undefined {
  if (baseUrl || api === 'demo') return undefined

  const saved = useConnections.getState()
  const having = saved.connections.find(({ used, listed }) => [...used, ...listed].includes(id))
  if (having) return choiceOn(having, id, saved)

  const other = saved.connections.findLast(({ used }) => used.length > 0)
  return other && choiceOn(other, other.used.at(-1) ?? id, saved)
}

/** Gives the new experiment's id, and what to tell of its model. */
function addExperiment(step: number | undefined): Promise<{ id: string; remark?: string }> {
  return whenCurrent(async () => {
    const { id: session, view } = useSession.getState()
    const { model } = view.trace.head.config
    const recorded = (step && view.trace.steps[step - 1]?.request?.config) || model
    const connection = connectionFor(model.baseUrl ? model : recorded)
    const isOther = connection && connection.id !== recorded.id

    const remote = await experimentService()
    return {
      id: await remote.fromSession.addFromStep(
        { session, step },
        nameOf(currentRecord()),
        connection,
      ),
      remark: isOther
        ? `None of your connections has ${recorded.id}, so it runs on ${connection.id}.`
        : undefined,
    }
  })
}

export async function openInWorkbench(step: number | undefined): Promise<void> {
  const { id, remark } = await addExperiment(step)

  openExperiment(id)
  if (remark) notify({ text: remark })
}

function tellAdded(id: string, text: string): void {
  notify({ text, action: { label: 'Open', run: () => openExperiment(id) } })
}

export async function addToNew(step: number | undefined): Promise<void> {
  const { id, remark = '' } = await addExperiment(step)
  tellAdded(id, `Added as the first case of a new experiment. ${remark}`.trim())
}

export function addAsCase(step: number | undefined, id: string, name: string): Promise<void> {
  return whenCurrent(async () => {
    const { id: session } = useSession.getState()
    const number = await (await experimentService()).fromSession.addStepAsCase(
      { session, step },
      id,
    )

    tellAdded(id, `Added as case ${number} of “${name}”.`)
  })
}
