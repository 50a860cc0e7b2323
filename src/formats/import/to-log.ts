import { withUniqueIds } from '../../agent/actions/send'
import { messageOf } from '../../lib/errors'
import { sameJson } from '../../lib/json'
import { count } from '../../lib/numbers'
import type { EventData } from '../../log/events'
import { type Entry, Log } from '../../log/log'
import { callsOf, type ToolCall } from '../../log/message'
import { type Header, type ToolSchema, totalTokens } from '../../log/request'
import { type AgentFile, agentSchema, configure } from '../agent-file'
import { FileError } from '../file-error'
import { addTo } from '../log-file'
import { LogBuilder } from './log-builder'
import {
  type CallResult,
  type Item,
  kept,
  type Reply,
  type Setup,
  type Transcript,
} from './transcript'

const DEFAULTS = agentSchema.parse({})

/** Another tool's session as a log of ours, which can be looked into, forked and run on. */
export function toLog({ items: given }: Transcript, format: string): Log {
  const { items, results } = pairResults(given)
  const replies = items.filter((item) => item.kind === 'reply')
  const called = [
    ...new Set(replies.flatMap(({ content }) => callsOf(content)).map(({ name }) => name)),
  ]
  const firstReply = items.findIndex(({ kind }) => kind === 'reply' || kind === 'failure')

  const isOpening = (item: Item, index: number): boolean =>
    item.kind === 'setup' && (firstReply < 0 || index < firstReply)
  let setup: Setup = items.filter(isOpening).reduce(laidOver, {})
  const time = items.find((item) => item.time)?.time ?? 0
  const builder = new LogBuilder(format, headerOf(setup, called), time)
  const agent = { ...agentOf(builder.header), ...unguarded(replies) }

  for (const [index, item] of items.entries()) {
    if (item.kind !== 'setup') record(item, builder, results)
    if (item.kind !== 'setup' || isOpening(item, index)) continue

    setup = laidOver(setup, item)
    changeHeader(builder, headerOf(setup, called), item.time)
  }
  builder.endTurn()

  const source = {
    format,
    until: builder.length,
    ...describe(items, results, { setup, called, time }),
  }
  return checked([
    { ...configure(agent), seq: 0, time, input: true },
    { type: 'import/source', data: source, seq: 1, time, input: true },
    ...builder.entries,
  ])
}

/** Checks the entries as storage will, so that nothing is stored that would not open. */
function checked(entries: readonly Entry[]): Log {
  const log = new Log()

  for (const entry of entries) {
    try {
      addTo(log, entry)
    } catch (error) {
      throw new FileError(`It holds a value that no ${entry.type} can have: ${messageOf(error)}.`)
    }
  }
  return log
}

function record(item: Item, builder: LogBuilder, results: Map<ToolCall, CallResult>): void {
  switch (item.kind) {
    case 'user':
      builder.addUserMessage(item)
      break
    case 'request':
      builder.request(item)
      break
    case 'reply':
      builder.reply(item, results)
      break
    case 'failure':
      builder.fail(item)
      break
    case 'replace':
      builder.replace(item)
      break
    case 'end':
      builder.endTurn(item.reason, item.time)
      break
    case 'side':
      builder.input(
        { type: 'request/usage', data: { purpose: item.purpose, usage: item.usage } },
        item.time,
      )
      break
    case 'record':
      builder.input(
        { type: 'import/record', data: { name: item.name, record: item.record } },
        item.time,
      )
      break
  }
}

/** Finds each result's call, wherever in the file it stands. A result with no call is kept as a record. */
function pairResults(given: readonly Item[]): {
  items: Item[]
  results: Map<ToolCall, CallResult>
} {
  const results = new Map<ToolCall, CallResult>()
  const byId = new Map<string, ToolCall[]>()
  const used = new Set<string>()
  let latest: ToolCall[] = []

  const items = given.flatMap((item): Item[] => {
    if (item.kind === 'reply') {
      const content = withUniqueIds(item.content, used)
      const ids = callsOf(item.content).map(({ id }) => id)
      latest = callsOf(content)

      for (const id of ids)
        byId.set(
          id,
          latest.filter((_, place) => ids[place] === id),
        )
      for (const { id } of latest) used.add(id)
      return [{ ...item, content }]
    }
    if (item.kind !== 'result') return [item]

    const candidates = item.callId
      ? byId.get(item.callId)
      : latest.filter(({ name }) => name === (item.name ?? name))
    const call = candidates?.find((candidate) => !results.has(candidate))
    if (call) results.set(call, item)
    return call
      ? []
      : [kept('result with no call', { callId: item.callId, content: item.content }, item.time)]
  })
  return { items, results }
}

function laidOver(setup: Setup, item: Item): Setup {
  const given = Object.entries(item).filter(([, value]) => value !== undefined)
  return { ...setup, ...Object.fromEntries(given) }
}

/** A tool that is called but never defined is offered with no schema, for the user to supply one. */
function headerOf(
  { api = 'openai-chat', model = 'unknown', system = '', tools = [], params = {} }: Setup,
  called: string[],
): Header {
  const defined = [...new Map(tools.map((tool) => [tool.name, tool])).values()]
  const bare = called
    .filter((name) => !defined.some((tool) => tool.name === name))
    .map((name): ToolSchema => ({ name, description: '', parameters: { type: 'object' } }))

  return { system, tools: [...defined, ...bare], config: { api, id: model, params } }
}

function agentOf({ system, tools, config }: Header): AgentFile {
  const manual = tools.map((tool) => ({ kind: 'manual', ...tool }) as const)
  return { ...DEFAULTS, system: system.replaceAll('{{', '\\{{'), tools: manual, model: config }
}

/** Settings under which no guard of ours masks a fault, or ends a turn sooner than the other tool did. */
function unguarded(replies: readonly Reply[]): Partial<AgentFile> {
  const { stall, compaction, limits } = DEFAULTS
  const tokens = replies.reduce((sum, { usage }) => sum + (usage ? totalTokens(usage) : 0), 0)

  return {
    stall: { ...stall, enabled: false },
    compaction: { ...compaction, enabled: false },
    limits: {
      maxSteps: limits.maxSteps + replies.length,
      maxTokens: limits.maxTokens + Math.min(1e15, Math.ceil(Math.abs(tokens))),
    },
  }
}

function changeHeader(builder: LogBuilder, header: Header, time: number | undefined): void {
  const [before, after] = [agentOf(builder.header), agentOf(header)]
  const changed = (['system', 'tools', 'model'] as const).filter(
    (key) => !sameJson(before[key], after[key]),
  )
  if (changed.length === 0) return

  builder.header = header
  builder.input(configure(Object.fromEntries(changed.map((key) => [key, after[key]]))), time)
}

function describe(
  items: readonly Item[],
  results: Map<ToolCall, CallResult>,
  { setup, called, time }: { setup: Setup; called: string[]; time: number },
): Pick<EventData['import/source'], 'summary' | 'lacks'> {
  const replies = items.filter((item) => item.kind === 'reply')
  const calls = replies.flatMap(({ content }) => callsOf(content)).length
  const having = (wanted: Item['kind']): number =>
    items.filter(({ kind }) => kind === wanted).length

  const counts = [
    count(having('user') + replies.length, 'message'),
    count(calls, 'call'),
    count(results.size, 'result'),
    having('record') > 0 && count(having('record'), 'other record'),
  ]
  const gaps = {
    'the system prompt': setup.system === undefined,
    'tool schemas': called.some((name) => !setup.tools?.some((tool) => tool.name === name)),
    parameters: !setup.params,
    'token counts': !replies.some(({ usage }) => usage),
    times: time === 0,
    'some results': results.size < calls,
  }
  return {
    summary: counts.filter(Boolean).join(', '),
    lacks: Object.entries(gaps).flatMap(([what, isLacking]) => (isLacking ? what : [])),
  }
}
