import { choiceOn } from '../../../formats/connections/choices'
import type { Model } from '../../../log/request'
import type { ModelChoice } from '../../../providers/model'
import { useConnections } from '../../base/stores/connections'
import { useSession } from '../../base/stores/session'

/** For a model with no address: that model on a connection that has it, or else one that the user works with. */
function connectionFor({ api, baseUrl, id }: Model): ModelChoice | undefined {
  if (baseUrl || api === 'demo') return undefined

  const saved = useConnections.getState()
  const having = saved.connections.find(({ used, listed }) => [...used, ...listed].includes(id))
  if (having) return choiceOn(having, id, saved)

  const other = saved.connections.findLast(({ used }) => used.length > 0)
  return other && choiceOn(other, other.used.at(-1) ?? id, saved)
}

/** The connection on which a step of the session on screen can run again, if it needs one, and what to tell of that. */
export function connectionForStep(step: number | undefined): {
  readonly connection?: ModelChoice
  readonly remark?: string
} {
  const { trace } = useSession.getState().view
  const { model } = trace.head.config
  const recorded = (step && trace.steps[step - 1]?.request?.config) || model
  const connection = connectionFor(model.baseUrl ? model : recorded)
  if (!connection || connection.id === recorded.id) return { connection }

  return {
    connection,
    remark: `None of your connections has ${recorded.id}, so it runs on ${connection.id}.`,
  }
}
