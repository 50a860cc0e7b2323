import type { Draft, SideRequest } from '../log/events'
import type { Model } from '../log/request'
import { pairCalls } from '../log/surface'
import type { ActionContext } from './plugin'
import type { ModelRequest } from './provider'
import type { State } from './state'

/** The request that is open in `state`. The loop sends this, and the inspector rebuilds it. */
export function buildRequest({ turn, header, surface }: State): ModelRequest | undefined {
  const side = turn?.sideRequest

  if (side) {
    const ids = new Set(side.history)
    const history = surface.items.filter(({ id }) => ids.has(id)).map(({ message }) => message)
    const messages = pairCalls([...history, ...side.messages])
    const { purpose, system, config, schema } = side
    return { purpose, system, config, schema, tools: [], messages }
  }

  if (!header || !turn?.step?.request) return undefined
  const messages = pairCalls(surface.items.map(({ message }) => message))
  return { ...header, purpose: 'main', messages, toolChoice: turn.step.final ? 'none' : undefined }
}

export function sideModelOf({ config }: State): Model {
  return config.sideModel ?? config.model
}

/** The event with which a plugin makes a side request. */
export function openSideRequest(
  { state, host }: ActionContext,
  request: Omit<SideRequest, 'config'>,
): Draft {
  const model = sideModelOf(state)
  const config = host.provider(model.api).complete(model)
  return { type: 'request/open', data: { ...request, config } }
}
