import { callOfSignature } from '../../agent/tool'
import type { LogEvent, PastCall } from '../../log/events'

export interface PastCalls {
  /** The calls that this session has made, in their order, with the user's edits. */
  readonly own: PastCall[]
  /** The calls that were still to come where the session left a recording. */
  readonly recorded: PastCall[]
}

/** The calls in a log that a tool, a person or the simulator has answered. A refusal shows nothing of a tool. */
export function pastCallsIn(events: readonly LogEvent[]): PastCalls {
  const asked = new Map<string, Omit<PastCall, 'output'>>()
  const answered = new Map<string, PastCall>()
  let recorded: PastCall[] = []

  const answer = (callId: string, output: PastCall['output']): void => {
    const call = asked.get(callId)
    if (call) answered.set(callId, { ...call, output })
  }

  for (const { type, data } of events) {
    switch (type) {
      case 'tool/call':
        asked.set(data.callId, { name: data.name, arguments: data.arguments })
        break
      case 'tool/edit': {
        const call = asked.get(data.callId)
        if (call) asked.set(data.callId, { ...call, arguments: data.arguments })
        break
      }
      case 'tool/decision':
        answered.delete(data.callId)
        if (data.decision.kind === 'answer') answer(data.callId, data.decision)
        break
      case 'tool/output':
        if (!data.outage) answer(data.callId, data)
        break
      case 'surface/replace':
        for (const { message } of data.reason === 'edit' ? data.messages : []) {
          if (message.role === 'tool') answer(message.callId, message)
        }
        break
      case 'import/calls':
      case 'replay/diverge':
        recorded = data.calls.map(({ signature, output }) => ({
          ...callOfSignature(signature),
          output,
        }))
    }
  }
  return { own: [...answered.values()], recorded }
}
