import * as z from 'zod'
import type { ToolUse } from '../agent/hooks'
import type { Plugin } from '../agent/plugin'
import { defineEvent } from '../agent/plugin-events'
import { defineSlice } from '../agent/slice'
import { batchOf, type Call, type State } from '../agent/state'
import { signatureOf } from '../agent/tool'
import { type DataOf, type EventData, outputSchema, type ToolOutput } from '../log/events'

export const recordedCallSchema = z.object({ signature: z.string(), output: outputSchema })

const recordingEvents = {
  /** A changed agent left a recording here. The session keeps what it still needs of it. */
  'replay/diverge': defineEvent({
    schema: z.object({
      /** The request that the recording has next, if it has one. */
      recordedBody: z.string().optional(),
      /** Where it is not a body that differs: the recorded event and the one logged in its place, as text. */
      events: z.object({ recorded: z.string(), replayed: z.string() }).optional(),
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

export type RecordedCall = z.infer<typeof recordedCallSchema>

interface Recording {
  /** By signature: the recorded outputs in their order, and how many calls have had one. */
  outputs: Map<string, { readonly list: ToolOutput[]; used: number }>
  /** The recording is a run of this loop that a changed agent has left, and not an import. */
  isReplay: boolean
  /** Until the next request is sent. */
  recordedBody: string | undefined
  /** Until the next action. */
  events: EventData['replay/diverge']['events']
}

/** The one queue of recorded outputs, for a replay with a changed agent and for a fork of an import. */
export const recordingSlice = defineSlice<Recording>(
  () => ({ outputs: new Map(), isReplay: false, recordedBody: undefined, events: undefined }),
  (recording, { type, data, end }, { turn }) => {
    if (type === 'request/start') recording.recordedBody = undefined
    if (end) recording.events = undefined

    if (type === 'replay/diverge') {
      recording.recordedBody = data.recordedBody
      recording.events = data.events
    }

    if (type === 'replay/diverge' || type === 'import/calls') {
      recording.isReplay = type === 'replay/diverge'
      recording.outputs = outputsOf(data.calls)
    }

    if (type === 'tool/output' && recording.outputs.size > 0) {
      const call = turn?.step?.calls.find(({ id }) => id === data.callId)
      const queue = recording.outputs.get(signatureAsRun(call) ?? '')
      if (queue) queue.used++
    }
  },
)

function outputsOf(calls: readonly RecordedCall[]): Recording['outputs'] {
  const outputs: Recording['outputs'] = new Map()

  for (const { signature, output } of calls) {
    const queue = outputs.get(signature) ?? { list: [], used: 0 }
    queue.list.push(output)
    outputs.set(signature, queue)
  }
  return outputs
}

/** The recorded calls that no call of this session has been answered from. */
export function unusedCalls(state: State): RecordedCall[] {
  return [...recordingSlice.of(state).outputs].flatMap(([signature, { list, used }]) =>
    list.slice(used).map((output) => ({ signature, output })),
  )
}

/** Absent for a call that is not to run. */
function signatureAsRun(call: Call | undefined): string | undefined {
  return call?.decision?.kind === 'allow' ? signatureOf({ ...call, ...call.decision }) : undefined
}

/** The recorded output that is this call's. Like calls in one batch get one each, in the model's order. */
export function nextRecordedOutput(use: ToolUse, state: State): ToolOutput | undefined {
  const signature = signatureOf(use)
  const queue = recordingSlice.of(state).outputs.get(signature)
  const alike = batchOf(state).filter((call) => signatureAsRun(call) === signature)
  const place = alike.findIndex(({ id }) => id === use.callId)

  return queue?.list[queue.used + Math.max(0, place)]
}

/** Answers a call that a replayed recording has too, so that its effects are not repeated. */
export const recordingPlugin: Plugin = {
  name: 'recording',
  events: recordingEvents,
  slice: recordingSlice,
  hooks: {
    'tools/execute'(use, next, { state, note }) {
      const mayReuse = recordingSlice.of(state).isReplay && !use.tool?.control
      const output = mayReuse && nextRecordedOutput(use, state)
      if (!output) return next()

      note({ type: 'replay/reuse', data: { signature: signatureOf(use) } })
      return output
    },
  },
}
