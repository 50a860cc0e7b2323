import * as z from 'zod'
import { textOf } from '../../log/message'
import { FileError } from '../file-error'
import { readContent, readResult } from './content'
import { eachConversation } from './each-conversation'
import { amount, anything, fields, list, maybe, moment, text } from './lenient-schemas'
import { readMessage } from './messages'
import { runTotal } from './run-total'
import { readTools } from './tools'
import {
  type ImportFormat,
  type Item,
  kept,
  type Siblings,
  type Transcript,
  unread,
} from './transcript'

const stepSchema = fields({
  source: text,
  message: anything,
  timestamp: moment,
  model_name: text,
  reasoning_content: text,
  tool_calls: maybe(
    z.array(fields({ tool_call_id: text, function_name: text, arguments: anything })),
  ),
  observation: fields({ results: list }),
  metrics: fields({
    prompt_tokens: amount,
    completion_tokens: amount,
    cached_tokens: amount,
    cost_usd: amount,
  }),
  extra: fields({ failed_call_ids: list, simulated_call_ids: list }),
})

const resultSchema = fields({
  source_call_id: text,
  content: anything,
  subagent_trajectory_ref: anything,
})

const trajectorySchema = fields({
  schema_version: text,
  steps: list,
  subagent_trajectories: list,
  notes: text,
  continued_trajectory_ref: text,
  final_metrics: anything,
  extra: anything,
  agent: fields({ name: text, model_name: text, tool_definitions: list }),
  meta: fields({ schema_version: text }),
})

const referenceSchema = fields({ trajectory_id: text, session_id: text, trajectory_path: text })

const totalsSchema = fields({
  total_prompt_tokens: amount,
  total_completion_tokens: amount,
  total_cached_tokens: amount,
  total_cost_usd: amount,
})

function isTrajectory(record: unknown): boolean {
  return versionOf(record) !== undefined
}

function versionOf(record: unknown): string | undefined {
  const { schema_version, meta } = trajectorySchema.parse(record)
  return /^ATIF-v(.*)/i.exec(schema_version ?? meta.schema_version ?? '')?.[1]
}

export const atif: ImportFormat = {
  name: 'ATIF',
  recognises: ([first]) => isTrajectory(first),

  read: (records, siblings) =>
    eachConversation(records, isTrajectory, (record) => {
      const version = versionOf(record) ?? '1'
      if (Number.parseInt(version, 10) > 1)
        throw new FileError(`The file is ATIF ${version}, and this Stepwell reads ATIF 1.`)
      return toTranscript(record, { siblings, opened: new Set([siblings.name]) })
    }),
}

interface Folder {
  readonly siblings: Siblings
  /** The files that are read already, since two might name each other. */
  readonly opened: Set<string>
}

function toTranscript(record: unknown, folder: Folder): Transcript {
  const {
    agent,
    steps = [],
    notes,
    continued_trajectory_ref,
    final_metrics,
    extra,
  } = trajectorySchema.parse(record)
  const first = stepSchema.parse(steps[0])
  const system = first.source === 'system' ? textOf(readContent(first.message)) : undefined
  const rest = Object.entries({ notes, continued_trajectory_ref, final_metrics, extra }).filter(
    ([, value]) => value,
  )
  const told = steps.slice(system === undefined ? 0 : 1).flatMap(toItems)
  const { children, missing } = subAgentsOf(record, folder)

  const items: Item[] = [
    { kind: 'setup', system, model: agent.model_name, tools: readTools(agent.tool_definitions) },
    ...told,
    ...(children.length === 0 && !told.some(isCounted) ? totalsIn(final_metrics) : []),
    ...missing,
    ...rest.map(([name, value]) => kept(name, value)),
  ]
  return { name: agent.name, items, children }
}

function isCounted(item: Item): boolean {
  return item.kind === 'reply' && item.usage !== undefined
}

function totalsIn(metrics: unknown): Item[] {
  const totals = totalsSchema.parse(metrics)
  const usage = {
    inputTokens: totals.total_prompt_tokens ?? 0,
    outputTokens: totals.total_completion_tokens ?? 0,
    cachedTokens: totals.total_cached_tokens,
    cost: totals.total_cost_usd,
  }
  return runTotal(usage)
}

/** A sub-agent is in the file or beside it, and the result of the call that started it refers to it. */
function subAgentsOf(record: unknown, folder: Folder): { children: Transcript[]; missing: Item[] } {
  const { steps = [], subagent_trajectories: embedded = [] } = trajectorySchema.parse(record)
  const results = steps.flatMap((step) => stepSchema.parse(step).observation.results ?? [])
  const byId = new Map(embedded.map((child) => [idOf(child), child]))
  const callOf = new Map<unknown, string | undefined>(embedded.map((child) => [child, undefined]))
  const missing: Item[] = []

  for (const result of results) {
    const { source_call_id: callId, subagent_trajectory_ref: refs } = resultSchema.parse(result)

    for (const ref of [refs ?? []].flat()) {
      const child = (idOf(ref) && byId.get(idOf(ref))) ?? fileNamedBy(ref, folder)
      if (child) callOf.set(child, callOf.get(child) ?? callId)
      else missing.push(unread('sub-agent that is not in the file', ref))
    }
  }

  const children = Array.from(callOf, ([child, callId]) => ({
    ...toTranscript(child, folder),
    callId,
  }))
  return { children, missing }
}

function idOf(value: unknown): string | undefined {
  const { trajectory_id, session_id } = referenceSchema.parse(value)
  return trajectory_id ?? session_id
}

function fileNamedBy(ref: unknown, { siblings, opened }: Folder): unknown {
  const path = referenceSchema.parse(ref).trajectory_path?.replace(/^\.\//, '')
  if (!path || opened.has(path)) return undefined

  opened.add(path)
  return siblings.records(path).find(isTrajectory)
}

function toItems(raw: unknown): Item[] {
  const {
    source,
    message,
    timestamp: time,
    model_name: model,
    reasoning_content,
    tool_calls = [],
    observation,
    metrics,
    extra,
  } = stepSchema.parse(raw)
  const { prompt_tokens, completion_tokens, cached_tokens: cachedTokens, cost_usd: cost } = metrics
  const hasCounts = (prompt_tokens ?? completion_tokens) !== undefined
  const usage = hasCounts
    ? { inputTokens: prompt_tokens ?? 0, outputTokens: completion_tokens ?? 0, cachedTokens, cost }
    : undefined

  const calls = tool_calls.map((call) => ({
    id: call.tool_call_id,
    function: { name: call.function_name ?? 'unnamed', arguments: call.arguments },
  }))
  const messageItems = readMessage({
    role: source === 'agent' ? 'assistant' : (source ?? 'system'),
    content: message,
    reasoning_content,
    tool_calls: calls,
  })

  const observed = (observation.results ?? []).flatMap((result): Item[] => {
    const { source_call_id: callId, content } = resultSchema.parse(result)
    const others: Item[] = []
    const given = readResult(content, others)

    // An agent that acts through its text, with no calls, is given the observation as a user message.
    if (callId || calls.length > 0)
      return [
        {
          kind: 'result',
          callId,
          content: given,
          isError: extra.failed_call_ids?.includes(callId),
          simulated: extra.simulated_call_ids?.includes(callId),
        },
        ...others,
      ]
    return given.length > 0
      ? [{ kind: 'user', content: given, label: 'observation' }, ...others]
      : others
  })

  const items: Item[] = [
    { kind: 'setup', model },
    ...messageItems.map((item) => (item.kind === 'reply' ? { ...item, usage } : item)),
    ...observed,
  ]
  return items.map((item) => ({ ...item, time }))
}
