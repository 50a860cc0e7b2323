import type { State } from '../agent/state'
import type { Model } from '../log/request'
import type { Trace } from './trace'

const known = new WeakMap<State['config'], readonly Model[]>()

/** Every model that a session's agent has had, in order. The log is read again only when the agent changes. */
export function earlierModels({ log, head }: Trace): readonly Model[] {
  const models =
    known.get(head.config) ??
    log.events.flatMap(({ type, data }) =>
      type === 'session/config'
        ? [data.changes.sideModel, data.changes.model].flatMap((model) => model ?? [])
        : [],
    )

  known.set(head.config, models)
  return models
}
