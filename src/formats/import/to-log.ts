import { withUniqueIds } from '../../agent/actions/send'
import type { EventData } from '../../log/events'
import { messageOf, sameJson } from '../../log/json'
import { type Entry, Log } from '../../log/log'
import { callsOf, type ToolCall } from '../../log/message'
import { type Header, type ToolSchema, totalTokens } from '../../log/request'
import { type AgentFile, agentSchema, configure } from '../agent-file'
import { count } from '../describe'
import { FileError } from '../file-error'
import { addTo } from '../log-file'
import { Recorder } from './recorder'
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
  const recorder = new Recorder(format, headerOf(setup, called), time)
  const agent = { ...agentOf(recorder.header), ...unguarded(replies) }

  for (const [index, item] of items.entries()) {
    if (item.kind !== 'setup') record(item, recorder, results)
    if (item.kind !== 'setup' || isOpening(item, index)) continue

    setup = laidOver(setup, item)
    changeHeader(recorder, headerOf(setup, called), item.time)
  }
  recorder.endTurn()

  const source = {
    format,
    until: recorder.length,
    ...describe(items, results, { setup, called, time }),
  }
  return checked([
    { ...configure(agent), seq: 0, time, input: true },
    { type: 'import/source', data: source, seq: 1, time, input: true },
    ...recorder.entries,
  ])
}

/** As storage will check them, so that nothing is stored that would not open. */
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

function record(item: Item, recorder: Recorder, results: Map<ToolCall, CallResult>): void {
  switch (item.kind) {
    case 'user':
      recorder.say(item)
      break
    case 'request':
      recorder.request(item)
      break
    case 'reply':
      recorder.reply(item, results)
      break
    case 'failure':
      recorder.fail(item)
      break
    case 'replace':
      recorder.replace(item)
      break
    case 'end':
      recorder.endTurn(item.reason, item.time)
      break
    case 'side':
      recorder.input(
        { type: 'request/usage', data: { purpose: item.purpose, usage: item.usage } },
        item.time,
      )
      break
    case 'record':
      recorder.input(
        { type: 'import/record', data: { name: item.name, record: item.record } },
        item.time,
      )
      break
  }
}

/** Finds each result's call, wherever in the file it stands. One that has no call is kept as a record. */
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

/** Nothing of ours may mask the fault, or end a turn sooner than the other tool did. */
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

function changeHeader(recorder: Recorder, header: Header, time: number | undefined): void {
  const [before, after] = [agentOf(recorder.header), agentOf(header)]
  const changed = (['system', 'tools', 'model'] as const).filter(
    (key) => !sameJson(before[key], after[key]),
  )
  if (changed.length === 0) return

  recorder.header = header
  recorder.input(configure(Object.fromEntries(changed.map((key) => [key, after[key]]))), time)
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
