import type { ActionContext } from '../../agent/plugin'
import { openSideRequest, sideModelOf } from '../../agent/request'
import type { Draft, SideRequest } from '../../log/events'
import { planSettingsOf } from './settings'
import { modelKey, planSlice } from './state'

/** The JSON Schema of an object with just these keys, which is the kind that every provider can enforce. */
export function objectOf(properties: Record<string, object>): Record<string, unknown> {
  const required = Object.keys(properties)
  return { type: 'object', properties, required, additionalProperties: false }
}

/** A side request whose reply is held to its schema, unless that is switched off or the model has refused one. */
export function askForJson(
  context: ActionContext,
  { schema, ...request }: Required<Omit<SideRequest, 'config'>>,
): Draft {
  const { state } = context
  const isRefused = planSlice.of(state).schemaRefusedBy === modelKey(sideModelOf(state))
  const isHeld = planSettingsOf(state).withSchema && !isRefused
  return openSideRequest(context, isHeld ? { ...request, schema } : request)
}
