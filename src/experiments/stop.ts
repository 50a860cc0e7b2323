import { stepEnd } from '../agent/actions/step'
import { fold } from '../agent/fold'
import { next } from '../agent/next'
import { standardPlugins } from '../debugger/standard-plugins'
import type { AgentFile } from '../formats/agent-file'
import type { Variant } from '../formats/experiment-file'
import type { Draft } from '../log/events'
import { Log } from '../log/log'

export function withEdits(start: Log, edits: readonly Draft[] = []): Log {
  const log = new Log(start.entries())

  for (const draft of edits) log.add({ ...draft, seq: log.length, time: 0, input: true })
  return log
}

/** Whether a variant's run may go on from the start to a request, with no new message. */
export function asksModel(
  start: Log,
  { variant, agent }: { readonly variant: Variant; readonly agent: AgentFile },
): boolean {
  const log = withEdits(start, variant.edits)
  const state = fold(log.events, standardPlugins)
  if (!state.turn || state.turn.closing) return false

  // A hook may keep the turn going, which only a run can show.
  if (agent.hooks.length > 0) return true

  const isStepOver = next(state, standardPlugins)?.name === 'finish'
  const after = isStepOver
    ? fold(withEdits(log, [stepEnd(state.turn)]).events, standardPlugins)
    : state
  const action = next(after, standardPlugins)?.name
  return action !== 'stopping' && action !== 'close'
}
