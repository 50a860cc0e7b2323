import { memoize } from '../../agent/slice'
import type { State } from '../../agent/state'
import { debugSlice } from '../../debugger/state'
import { type AgentFile, agentSchema } from '../../formats/agent-file'
import { fingerprint } from '../../formats/grants'
import { type Reach, reachesOf } from '../../formats/reach'
import type { LogEvent } from '../../log/events'
import { isEnabled, useGrants } from '../stores/grants'
import { agentOf } from '../stores/sessions'

const printsOf = memoize((agent: AgentFile) =>
  reachesOf(agent).map((reach) => ({ reach, print: fingerprint(reach.text) })),
)

/** The code and addresses in use at a stop that the user has not enabled. */
export function unreviewedAt(state: State): Reach[] {
  const { enabled } = useGrants.getState()
  const ofAgent = printsOf(agentOf(state)).filter(({ print }) => !enabled.has(print))
  const conditions = debugSlice
    .of(state)
    .breakpoints.filter(
      (point) => point.kind === 'condition' && point.enabled && !isEnabled(point.value),
    )

  return [
    ...ofAgent.map(({ reach }) => reach),
    ...conditions.map(({ value }): Reach => ({ kind: 'condition', name: '', text: value })),
  ]
}

/** A replay runs every hook that the session ever had. */
export function unreviewedHooks(events: readonly LogEvent[]): Reach[] {
  const lists = events.flatMap(({ type, data }) =>
    type === 'session/config' ? [data.changes.hooks] : [],
  )
  const reaches = lists.flatMap((hooks) => reachesOf(agentSchema.parse({ hooks })))

  return [...new Map(reaches.map((reach) => [reach.text, reach])).values()].filter(
    ({ text }) => !isEnabled(text),
  )
}
