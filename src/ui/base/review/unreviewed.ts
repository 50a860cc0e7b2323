import type { State } from '../../../agent/state'
import { debugSlice } from '../../../debugger/state'
import { type AgentFile, agentSchema } from '../../../formats/agent-file'
import { fingerprint } from '../../../formats/grants'
import { type Permission, permissionsOf } from '../../../formats/permissions'
import { memoize } from '../../../lib/memoize'
import type { LogEvent } from '../../../log/events'
import { isEnabled, useGrants } from '../stores/grants'
import { agentOf } from '../stores/sessions'

const printsOf = memoize((agent: AgentFile) =>
  permissionsOf(agent).map((permission) => ({ permission, print: fingerprint(permission.text) })),
)

/** The code and addresses in use at a stop that the user has not enabled. */
export function unreviewedAt(state: State): Permission[] {
  const { enabled } = useGrants.getState()
  const ofAgent = printsOf(agentOf(state)).filter(({ print }) => !enabled.has(print))
  const conditions = debugSlice
    .of(state)
    .breakpoints.filter(
      (point) => point.kind === 'condition' && point.enabled && !isEnabled(point.value),
    )

  return [
    ...ofAgent.map(({ permission }) => permission),
    ...conditions.map(({ value }): Permission => ({ kind: 'condition', name: '', text: value })),
  ]
}

/** A replay runs every hook that the session ever had. */
export function unreviewedHooks(events: readonly LogEvent[]): Permission[] {
  const lists = events.flatMap(({ type, data }) =>
    type === 'session/config' ? [data.changes.hooks] : [],
  )
  const permissions = lists.flatMap((hooks) => permissionsOf(agentSchema.parse({ hooks })))

  return [
    ...new Map(permissions.map((permission) => [permission.text, permission])).values(),
  ].filter(({ text }) => !isEnabled(text))
}
