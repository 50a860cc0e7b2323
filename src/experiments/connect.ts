import { agentSchema } from '../formats/agent-file'
import type { Experiment } from '../formats/experiment-file'
import type { Model } from '../log/request'
import { type Connection, onConnection, withOwnQuirks } from '../providers/model'
import { baseOf } from './grid'
import { layOver, replacing, type Settings } from './overlay'

type Base = Pick<Experiment, 'start' | 'agent'>

function modelOf(experiment: Base): Model | undefined {
  return agentSchema.safeParse({ model: baseOf(experiment).model }).data?.model
}

/** Whether the experiment's own model is the demo model, or one from an imported log, which has no address. */
export function lacksServer(experiment: Base): boolean {
  const model = modelOf(experiment)
  return model !== undefined && !model.baseUrl
}

/** The experiment's agent, moved to a connection. */
export function agentOn(connection: Connection, experiment: Base): Settings {
  const { agent, start } = experiment
  const { api, preset, baseUrl, id, headers, price } = connection
  const current = modelOf(experiment)

  // Parameters that were written with no model are meant for whichever model runs.
  if (!current || current.api === 'demo')
    return layOver(agent, replacing({}, { model: { api, preset, baseUrl, id, headers, price } }))

  const model = withOwnQuirks(onConnection(current, connection))
  return { ...agent, ...replacing(baseOf({ start, agent: {} }), { model }) }
}
