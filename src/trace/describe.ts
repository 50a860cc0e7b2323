import { describeStop } from '../debugger/stops'
import { count } from '../lib/numbers'
import type { Draft, EndReason, EventData, EventType } from '../log/events'
import { type Content, callsOf, type Message, type Source, textOf } from '../log/message'
import { describeModel } from '../providers/wire-formats'

const ENDINGS: Record<EndReason['kind'], string> = {
  completed: 'Completed.',
  aborted: 'Stopped.',
  blocked: 'Blocked.',
  error: 'Failed.',
  'max-tokens': "Cut off by the model's output limit. Raise max_tokens, or ask it to go on.",
  interrupted: 'Interrupted: the page closed during this turn. Nothing was run again.',
}

const REPLACEMENTS = new Map([
  ['prune', 'Pruned a long tool result'],
  ['summary', 'Replaced older messages with a summary'],
  ['rewind', 'Went back to an earlier message'],
  ['round', 'Cleared the messages for a fresh round'],
])

const RESUMES = { stop: 'Step', step: 'Step over', out: 'Step out', end: 'Continue' }

export const INPUT_NAMES = {
  followup: 'follow-up',
  steer: 'steering',
  inject: 'injected context',
  peer: 'peer message',
} as const

/** One line for each event type. A type without one fails to compile. */
const LINES: { [T in EventType]: (data: EventData[T]) => string } = {
  'session/config': ({ changes }) =>
    changes.system !== undefined && changes.model
      ? `Agent set, on ${describeModel(changes.model)}`
      : `Agent changed: ${Object.keys(changes).join(', ')}`,
  'agent/cancel': ({ cause }) => `Cancelled: ${cause}`,
  'file/write': ({ path }) => `You wrote ${path}`,
  'hook/change': ({ plugin, hook, fields }) => `${plugin} set ${fields.join(', ')} in ${hook}`,

  'hook/memory': ({ plugin, memory }) => `${plugin} remembers ${JSON.stringify(memory)}`,
  'hook/console': ({ plugin, lines }) => `${plugin} printed: ${lines.join('\n')}`,
  'hook/error': ({ plugin, hook, message }) => `${plugin} failed in ${hook}: ${message}`,
  'inbox/add': ({ kind, message }) => `${INPUT_NAMES[kind]}: ${textOf(message.content)}`,
  'inbox/remove': ({ id }) => `Removed item ${id}`,
  'inbox/wake': () => 'Woke the parked items',
  'inbox/claim': ({ ids }) => (ids.length > 0 ? `Took ${count(ids.length, 'item')}` : 'No input'),

  'turn/start': ({ turn }) => `Turn ${turn}`,
  'turn/stopping': () => 'Nothing more is owed',
  'turn/halt': ({ reason }) => describeEnd(reason),
  'turn/end': ({ reason }) => describeEnd(reason),
  'step/owe': ({ final }) => (final ? 'A final step is owed' : 'A step is owed'),
  'step/edit': ({ content }) => `Message edited: ${textOf(content)}`,
  'step/start': ({ step, final }) => `Step ${step}${final ? ', with tools off' : ''}`,
  'step/end': ({ step }) => `Step ${step}`,

  'user/message': ({ message }) => textOf(message.content),
  'assistant/message': ({ message }) => describeReply(message.content),
  'surface/replace': ({ reason, messages }) =>
    REPLACEMENTS.get(reason) ?? describeEdit(messages[0]?.message),

  'request/open': ({ purpose }) => `Side request: ${purpose}`,
  'request/usage': ({ purpose, usage }) =>
    `${purpose}: ${usage.inputTokens} tokens in, ${usage.outputTokens} out`,
  'request/withdraw': () => 'Withdrawn, to be made anew after your change',
  'request/header': ({ reason, config, tools }) =>
    `${reason}: ${describeModel(config)}, ${count(tools.length, 'tool')}`,
  'request/ready': () => 'Ready to send',
  'request/start': ({ purpose }) => `${purpose} request`,
  'request/error': ({ error }) => error.message,
  'request/retry': ({ attempt, delayMs }) =>
    `Attempt ${attempt}${delayMs > 0 ? `, after a wait of ${(delayMs / 1000).toFixed(1)} s` : ''}`,
  'request/reply': ({ message, error }) => error?.message ?? describeReply(message?.content ?? []),

  'tool/call': ({ name, arguments: text }) => `${name} ${text}`,
  'tool/edit': ({ arguments: text }) => `Arguments edited: ${text}`,
  'tool/decision': ({ decision }) =>
    decision.kind === 'deny' ? `deny: ${decision.reason}` : decision.kind,
  'approval/answer': ({ callId, approved }) => `${approved ? 'Approved' : 'Denied'} ${callId}`,
  'tool/start': ({ callId }) => callId,
  'tool/output': ({ content }) => textOf(content),
  'tool/result': ({ content }) => textOf(content),

  'plan/reject': ({ problem }) => `Asking for the plan again: ${problem}.`,
  'plan/decompose': ({ decision, dag, reason }) =>
    `${decision === 'dag' ? `Planned ${count(dag.length, 'node')}` : 'Simple mode'}. ${reason}`,
  'plan/intro': ({ phase, description }) => `${phase}: ${description}`,
  'plan/finish': ({ outcome }) => `The node is ${outcome}`,
  'plan/leave': ({ phase, verb, object }) => `${phase}: ${verb} ${object}`,
  'plan/revise': ({ revision, action, nodeId }) =>
    `Plan revision ${revision}: ${action} ${nodeId ?? ''}`.trim(),
  'plan/answer': () => 'Every node is over',
  'plan/stall': ({ signatures }) => `Stalled on ${signatures.join(', ')}`,
  'plan/compress': ({ cause, promptTokens, threshold }) =>
    cause === 'overflow'
      ? 'Compacting, because the context window overflowed'
      : `Compacting, because ${promptTokens} prompt tokens are over the threshold of ${threshold}`,
  'compaction/discard': ({ problem }) => `Discarded a summary: ${problem}`,

  'round/begin': ({ policy, goal }) => `${policy === 'goal' ? 'Goal' : 'Ralph loop'}: ${goal}`,
  'round/start': ({ round }) => `Round ${round}`,
  'round/pause': ({ problem }) => `Rounds paused. ${problem ?? ''}`.trim(),
  'round/resume': () => 'Rounds resumed',
  'round/end': ({ outcome, note }) => `Goal ${outcome}. ${note}`.trim(),

  'debug/break': () => 'Pause at the next stop',
  'debug/pause': describeStop,
  'debug/resume': ({ until }) =>
    typeof until === 'object' ? `Run to ${until.node}` : RESUMES[until ?? 'end'],
  'debug/breakpoints': ({ list }) => count(list.length, 'breakpoint'),

  'import/source': describeImport,
  'import/record': ({ name, record }) => `${name}: ${JSON.stringify(record)}`,
  'import/request': () => 'The request as the other tool sent it',
  'import/calls': ({ calls }) =>
    `Left the recording, with ${count(calls.length, 'call')} still to answer from`,
  'log/masked': () => 'Some text is masked in this log, so it cannot be replayed.',
  'replay/diverge': () =>
    'The changed agent leaves the recording here. Matching calls are still answered from it.',
  'replay/reuse': ({ signature }) => `Answered from the recording: ${signature}`,
}

/** An event in plain words. One of a type that this version does not know is shown as JSON. */
export function describeEvent<T extends EventType>({ type, data }: Draft<T>): string {
  return Object.hasOwn(LINES, type) ? LINES[type](data) : JSON.stringify(data)
}

export function describeSource({ kind, plugin, label, via }: Source): string {
  const what = label ?? (via && INPUT_NAMES[via])
  return [kind === 'user' ? 'you' : plugin, what].filter(Boolean).join(' · ')
}

export function describeImport({ format, summary, lacks }: EventData['import/source']): string {
  return `Imported from ${format}: ${summary}.${lacks.length > 0 ? ` It lacks ${lacks.join(', ')}.` : ''}`
}

function describeEdit(message: Message | undefined): string {
  if (!message) return 'Deleted a message'
  return `Edited a ${message.role === 'tool' ? 'result' : 'message'}: ${textOf(message.content).slice(0, 80)}`
}

function describeEnd({ kind, message }: EndReason): string {
  const speaksForItself = kind === 'aborted' || kind === 'error'
  return speaksForItself && message ? message : `${ENDINGS[kind]} ${message ?? ''}`.trim()
}

function describeReply(content: Content): string {
  const names = callsOf(content).map(({ name }) => name)
  return names.length > 0 ? `Calls ${names.join(', ')}` : textOf(content) || 'Empty reply'
}
