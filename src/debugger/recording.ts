import * as z from 'zod'
import type { Plugin } from '../agent/plugin'
import { defineEvent } from '../agent/plugin-events'
import { defineSlice } from '../agent/slice'
import { signatureOf } from '../agent/tool'
import { type DataOf, type LogEvent, outputSchema, type ToolOutput } from '../log/events'

export const recordedCallSchema = z.object({ signature: z.string(), output: outputSchema })

const recordingEvents = {
  /** A changed agent left a recording here. The session keeps what it still needs of it. */
  'replay/diverge': defineEvent({
    schema: z.object({
      /** The request that the recording has next, if it has one. */
      recordedBody: z.string().optional(),
      calls: z.array(recordedCallSchema),
    }),
    describe: () =>
      'The changed agent leaves the recording here. Matching calls are still answered from it.',
    mark: {
      title: 'Replay differs',
      tone: 'warn',
      meaning: 'Everything before this came from the recording. The Diff tab shows what differs.',
    },
  }),
  'replay/reuse': defineEvent({
    schema: z.object({ signature: z.string() }),
    describe: ({ signature }) => `Answered from the recording: ${signature}`,
  }),
}

declare module '../log/events' {
  interface EventData extends DataOf<typeof recordingEvents> {}
}

type RecordedCall = z.infer<typeof recordedCallSchema>

interface Recording {
  /** The outputs not yet reused, in their recorded order, by signature. */
  outputs: Map<string, ToolOutput[]>
  /** Until the next request is sent. */
  recordedBody: string | undefined
}

/** The outputs of some calls, in their order, by signature. */
export function outputsOf(calls: readonly RecordedCall[]): Map<string, ToolOutput[]> {
  const outputs = new Map<string, ToolOutput[]>()

  for (const { signature, output } of calls) {
    if (!outputs.has(signature)) outputs.set(signature, [])
    outputs.get(signature)?.push(output)
  }
  return outputs
}

export const recordingSlice = defineSlice<Recording>(
  () => ({ outputs: new Map(), recordedBody: undefined }),
  (recording, { type, data }) => {
    if (type === 'request/start') recording.recordedBody = undefined
    if (type === 'replay/reuse') recording.outputs.get(data.signature)?.shift()
    if (type !== 'replay/diverge') return

    recording.recordedBody = data.recordedBody
    recording.outputs = outputsOf(data.calls)
  },
)

/** Answers a call that the recording has too, so that its effects are not repeated. */
export const recordingPlugin: Plugin = {
  name: 'recording',
  slice: recordingSlice,
  events: recordingEvents,

  hooks: {
    'tools/execute'(use, next, { state, note }) {
      const { outputs } = recordingSlice.of(state)
      if (outputs.size === 0 || use.tool?.control) return next()

      const signature = signatureOf(use)
      const output = outputs.get(signature)?.[0]
      if (!output) return next()

      note({ type: 'replay/reuse', data: { signature } })
      return output
    },
  },
}

/** The recorded calls from `seq` on, each with the arguments that it ran with. */
export function callsIn(events: readonly LogEvent[], seq: number): RecordedCall[] {
  const names = new Map<string, string>()
  const signatures = new Map<string, string>()
  const calls: RecordedCall[] = []

  for (const event of events) {
    if (event.type === 'tool/call') names.set(event.data.callId, event.data.name)

    if (event.type === 'tool/decision' && 'arguments' in event.data.decision) {
      const { callId, decision } = event.data
      signatures.set(
        callId,
        signatureOf({ name: names.get(callId) ?? '', arguments: decision.arguments }),
      )
    }

    if (event.type === 'tool/output' && event.seq >= seq) {
      const { callId, ...output } = event.data
      calls.push({ signature: signatures.get(callId) ?? '', output })
    }
  }
  return calls
}
