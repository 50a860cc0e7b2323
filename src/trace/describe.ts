import { pluginEvents } from '../debugger/standard-plugins'
import { stringifyJson } from '../lib/json'
import { count } from '../lib/numbers'
import type { coreEvents, Draft, EndReason, EventData, ToolOutput } from '../log/events'
import { type Content, callsOf, type Message, type Source, textOf } from '../log/message'
import { describeModel } from '../providers/apis'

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
  ['rewritten', 'The agent rewrote its history'],
  ['supplied', 'The agent brought earlier messages along'],
  ['history', "The case's history"],
  ['round', 'Cleared the messages for a fresh round'],
])

export const INPUT_NAMES = {
  followup: 'follow-up',
  steer: 'steering',
  inject: 'injected context',
  peer: 'peer message',
} as const

type CoreType = keyof typeof coreEvents

/** One line for each of the core's events. A type without one fails to compile. */
const LINES: { [T in CoreType]: (data: EventData[T]) => string } = {
  'session/config'({ changes }) {
    const names = Object.keys(changes).join(', ')

    if (changes.system !== undefined && changes.model)
      return `Agent set, on ${describeModel(changes.model)}`
    return names ? `Agent changed: ${names}` : 'Prepare the request again, as in the recording'
  },
  'agent/cancel': ({ cause }) => `Cancelled: ${cause}`,
  'file/write': ({ path }) => `You wrote ${path}`,
  'hook/change': ({ plugin, hook, fields }) => `${plugin} set ${fields.join(', ')} in ${hook}`,
  'note/set': ({ text }) => (text ? `Note: ${text}` : 'Removed a note'),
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
  'tool/output': describeResult,
  'tool/result': describeResult,
}

/** An event in plain words. One of a type that this version does not know is shown as JSON. */
export function describeEvent(event: Draft): string {
  if (isCoreEvent(event)) return describeCoreEvent(event)

  return pluginEvents.get(event.type)?.describe(event.data) ?? stringifyJson(event.data)
}

function isCoreEvent(event: Draft): event is Draft<CoreType> {
  return Object.hasOwn(LINES, event.type)
}

function describeCoreEvent<T extends CoreType>({ type, data }: Draft<T>): string {
  return LINES[type](data)
}

export function describeSource({ kind, plugin, label, via }: Source): string {
  if (kind === 'user' && label) return label

  const what = label ?? (via && INPUT_NAMES[via])
  return [kind === 'user' ? 'you' : plugin, what].filter(Boolean).join(' · ')
}

function describeResult({ content, simulated }: ToolOutput): string {
  return `${simulated ? 'Simulated result: ' : ''}${textOf(content)}`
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
