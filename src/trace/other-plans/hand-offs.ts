import type { LogEvent } from '../../log/events'
import type { Trace } from '../trace'

export type HandOff = LogEvent<'agent/hand-off'>

/** The events at which another agent took the session over. */
export function handOffsIn({ spans }: Trace): HandOff[] {
  const handOffs: HandOff[] = []
  for (const { start } of spans) if (start.type === 'agent/hand-off') handOffs.push(start)
  return handOffs
}
