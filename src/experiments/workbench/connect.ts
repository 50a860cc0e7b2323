import { agentSchema } from '../../formats/agent-file'
import type { Experiment } from '../../formats/experiment-file'
import type { Model } from '../../log/request'
import { demoModel } from '../../providers/apis'
import {
  type ModelChoice,
  onConnection,
  withOwnQuirks,
  withSettingsOf,
} from '../../providers/model'
import { baseOf } from '../grid'
import { replacing, type Settings } from '../overlay'

type Base = Pick<Experiment, 'start' | 'agent'>

function modelOf(experiment: Base): Model | undefined {
  return agentSchema.safeParse({ model: baseOf(experiment).model }).data?.model
}

/** Whether the experiment's own model is the demo model, or one from an imported log, which has no address. */
export function lacksServer(experiment: Base): boolean {
  const model = modelOf(experiment)
  return model !== undefined && !model.baseUrl
}

/** The experiment's agent, moved to a model of a connection. */
export function agentOn(choice: ModelChoice, experiment: Base): Settings {
  const { agent, start } = experiment
  const current = modelOf(experiment) ?? demoModel
  // An experiment says itself which parameters it runs with.
  const { params, toolChoice, schema, ...chosen } = choice

  const model =
    current.api === 'demo'
      ? withSettingsOf(current, onConnection(demoModel, chosen))
      : onConnection(current, chosen)
  return { ...agent, ...replacing(baseOf({ start, agent: {} }), { model: withOwnQuirks(model) }) }
}
