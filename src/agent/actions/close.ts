import { assemble, seqsOf } from '../../log/chunks'
import type { Draft, EndReason } from '../../log/events'
import type { Log } from '../../log/log'
import { isEmpty } from '../../log/message'
import type { Action } from '../plugin'
import type { Call, OpenRequest, Turn } from '../state'
import { toolCall } from './check-calls'
import { cutShort } from './run'
import { withoutCalls } from './send'
import { enteringMessages, stepEnd, turnOf } from './step'

/** Ends a turn from any prefix of its log: after its last step, a cancel, a crash or an error. */
export const close: Action<'close'> = {
  name: 'close',

  perform({ state, log, plugins }) {
    const turn = turnOf(state)
    const { step } = turn

    return [
      ...abandonedSideRequest(turn),
      ...(step?.request ? interruptedMessage(step.request, log) : []),
      ...(step?.calls.flatMap(closeCall) ?? []),
      ...enteringMessages(turn),
      ...(step ? [stepEnd(turn)] : []),
      ...plugins.flatMap((plugin) => plugin.closingEvents?.(state) ?? []),
      { type: 'turn/end', data: { turn: turn.number, reason: endReason(turn) } },
    ]
  },
}

function endReason({ closing, truncated }: Turn): EndReason {
  return closing ?? { kind: truncated ? 'max-tokens' : 'completed' }
}

function abandonedSideRequest(turn: Turn): Draft[] {
  const purpose = turn.sideRequest?.purpose
  const error = { kind: 'cancelled', message: 'The turn ended first.' } as const
  return purpose === undefined ? [] : [{ type: 'request/reply', data: { purpose, error } }]
}

function interruptedMessage({ phase, startSeq }: OpenRequest, log: Log): Draft[] {
  if (phase !== 'sending') return []

  const runs = log.runs(startSeq)
  const content = withoutCalls(assemble(runs))
  if (isEmpty(content)) return []

  const sourceEventSeqs = seqsOf(runs)
  const message = { content }
  return [{ type: 'assistant/message', data: { message, finish: 'interrupted', sourceEventSeqs } }]
}

function closeCall(call: Call): Draft[] {
  if (call.phase === 'answered') return []
  return call.phase === 'new' ? [toolCall(call), cutShort(call)] : [cutShort(call)]
}
