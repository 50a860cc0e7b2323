import * as z from 'zod'
import type { ToolUse } from '../agent/hooks'
import type { Plugin } from '../agent/plugin'
import { defineEvent } from '../agent/plugin-events'
import { defineSlice } from '../agent/slice'
import type { State } from '../agent/state'
import { resultIn, signatureOf } from '../agent/tool'
import { commandLine } from '../lib/command-line'
import { parseArguments, stringifyJson } from '../lib/json'
import { count } from '../lib/numbers'
import type { DataOf, EndReason, EventData, LogEvent, ToolOutput } from '../log/events'
import type { Log } from '../log/log'
import { nextRecordedOutput, recordedCallSchema, recordingSlice } from './recording'

const importedEvents = {
  /** The log is another tool's, up to the seq `until`. */
  'import/source': defineEvent({
    schema: z.object({
      format: z.string(),
      summary: z.string(),
      lacks: z.array(z.string()),
      until: z.int(),
      /** How many of its `import/record` events are unread. */
      unread: z.int().optional(),
      /** `stepwell attach` wrote the log, in this run of this command. */
      attach: z
        .object({
          run: z.string(),
          command: z.array(z.string()).optional(),
          /** The session holds what the client asked for itself, such as titles. */
          isSide: z.boolean().optional(),
        })
        .optional(),
    }),
    describe: (source): string => describeImport(source),
  }),
  /** A record with no counterpart here, as it came. An unread one may hold something that the session lacks. */
  'import/record': defineEvent({
    schema: z.object({
      name: z.string(),
      record: z.unknown().optional(),
      unread: z.boolean().optional(),
    }),
    describe: ({ name, record, unread }) =>
      `${unread ? 'Unread: ' : ''}${name}: ${stringifyJson(record)}`,
  }),
  /** Another agent goes on with the conversation. The names are there if the source has them. */
  'agent/hand-off': defineEvent({
    schema: z.object({ from: z.string().optional(), to: z.string().optional() }),
    describe: ({ from, to }) => `${from ?? 'The agent'} handed off to ${to ?? 'another agent'}`,
    mark: {
      title: 'Hand-off',
      tone: 'plain',
      meaning: 'Another agent goes on from here, with its own system prompt and tools.',
    },
  }),
  /** The body that the other tool sent for this step. */
  'import/request': defineEvent({
    schema: z.object({ body: z.string() }),
    describe: () => 'The request as the other tool sent it',
  }),
  /** A fork leaves the recording here, and takes along the calls that were still to come. */
  'import/calls': defineEvent({
    schema: z.object({ calls: z.array(recordedCallSchema) }),
    describe: ({ calls }) =>
      `Left the recording, with ${count(calls.length, 'call')} still to answer from`,
  }),
  /** Some text was replaced when the log was exported. */
  'log/masked': defineEvent({
    schema: z.object({}),
    describe: () => 'Some text is masked in this log, so it cannot be replayed.',
    mark: {
      title: 'Masked',
      tone: 'warn',
      meaning: 'Chosen strings were replaced when this log was exported.',
    },
  }),
}

declare module '../log/events' {
  interface EventData extends DataOf<typeof importedEvents> {}
}

interface Imported {
  source: EventData['import/source'] | undefined
  isForked: boolean
  /** By signature: the last output in the part of the recording that this log holds. */
  past: Map<string, ToolOutput>
}

export const importedSlice = defineSlice<Imported>(
  () => ({ source: undefined, isForked: false, past: new Map() }),
  (imported, { type, data, seq }, { turn }) => {
    if (type === 'import/source') imported.source = data
    if (type === 'import/calls') imported.isForked = true

    const isRecorded = !imported.isForked && seq < (imported.source?.until ?? 0)
    if (type !== 'tool/output' || !isRecorded) return

    const call = turn?.step?.calls.find(({ id }) => id === data.callId)
    if (call) imported.past.set(signatureOf(call), resultIn(data))
  },
  // The outputs never change, and they are most of a large import.
  (imported) => ({ ...imported, past: new Map(imported.past) }),
)

/** Only a tool that would wait for the user is answered, so one that the user has since made real runs. */
function recordedFor(use: ToolUse, state: State): ToolOutput | undefined {
  const { source, past } = importedSlice.of(state)
  if (!source || use.tool?.hold?.(parseArguments(use.arguments), state) !== 'wait') return undefined

  const signature = signatureOf(use)
  const last = recordingSlice.of(state).outputs.get(signature)?.list.at(-1) ?? past.get(signature)

  // A call that is made more often than it was recorded gets its last output again.
  return nextRecordedOutput(use, state) ?? last
}

/** Answers the calls of an imported session from its recording. */
export const importedPlugin: Plugin = {
  name: 'import',
  slice: importedSlice,
  events: importedEvents,
  hooks: {
    'tools/pre-execute': (use, next, { state }) =>
      recordedFor(use, state) ? { kind: 'allow', arguments: use.arguments } : next(),
    'tools/execute': (use, next, { state }) => recordedFor(use, state) ?? next(),
  },
}

/** An import gives what the other tool changed as input. In an attached session, all input is the user's. */
export function isOtherToolsInput({ seq }: LogEvent, state: State): boolean {
  const { source, isForked } = importedSlice.of(state)
  return source !== undefined && !source.attach && !isForked && seq < source.until
}

/** Another tool's log names its model, but not where to reach it. */
export function lacksConnection(state: State): boolean {
  const { api, baseUrl } = state.config.model
  return importedSlice.of(state).source !== undefined && api !== 'demo' && baseUrl === undefined
}

export function sourceOf({ events }: Log): EventData['import/source'] | undefined {
  return events[1]?.type === 'import/source' ? events[1].data : undefined
}

export function attachOf(log: Log): EventData['import/source']['attach'] {
  return sourceOf(log)?.attach
}

/** Why the loop cannot reproduce a log, if it cannot. */
export function whyNoReplay(log: Log): string | undefined {
  const format = sourceOf(log)?.format
  if (format)
    return `This session was imported from ${format}. Another loop made it, so it cannot be replayed.`

  return log.events.some(({ type }) => type === 'log/masked')
    ? 'This log was masked, so it cannot be replayed.'
    : undefined
}

export function describeImport(source: EventData['import/source']): string {
  const { format, summary, lacks, unread, attach } = source
  if (attach)
    return `Recorded by stepwell attach, from ${commandLine(attach.command ?? []) || 'your agent'}.`

  return [
    `Imported from ${format}: ${summary}.`,
    unread && describeUnread(unread),
    lacks.length > 0 && `It lacks ${lacks.join(', ')}.`,
  ]
    .filter(Boolean)
    .join(' ')
}

export function describeUnread(records: number): string {
  return `${count(records, 'record')} could not be read.`
}

/** Ends an imported turn whose log does not say how it ended. */
export const CUT_SHORT: EndReason = { kind: 'aborted', message: 'The recording ends here.' }
