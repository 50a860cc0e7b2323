import * as z from 'zod'
import { textOf } from '../../log/message'
import { FileError } from '../file-error'
import { readContent, readResult } from './content'
import { amount, anything, fields, list, maybe, moment, text } from './lenient-schemas'
import { readMessage } from './messages'
import { readTools } from './tools'
import { type ImportFormat, type Item, kept, type Transcript } from './transcript'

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
  extra: fields({ failed_call_ids: list }),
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

function versionOf(record: unknown): string | undefined {
  const { schema_version, meta } = trajectorySchema.parse(record)
  return /^ATIF-v(.*)/i.exec(schema_version ?? meta.schema_version ?? '')?.[1]
}

export const atif: ImportFormat = {
  name: 'ATIF',
  recognises: ([first]) => versionOf(first) !== undefined,

  read: (records) =>
    records.map((record) => {
      const version = versionOf(record) ?? '1'
      if (Number.parseInt(version, 10) > 1)
        throw new FileError(`The file is ATIF ${version}, and this Stepwell reads ATIF 1.`)
      return toTranscript(record)
    }),
}

function toTranscript(record: unknown): Transcript {
  const {
    agent,
    steps = [],
    subagent_trajectories = [],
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

  const items: Item[] = [
    { kind: 'setup', system, model: agent.model_name, tools: readTools(agent.tool_definitions) },
    ...steps.slice(system === undefined ? 0 : 1).flatMap(toItems),
    ...rest.map(([name, value]) => kept(name, value)),
  ]
  return { name: agent.name, items, children: subagent_trajectories.map(toTranscript) }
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
  const isCounted = (prompt_tokens ?? completion_tokens) !== undefined
  const usage = isCounted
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
    const {
      source_call_id: callId,
      content,
      subagent_trajectory_ref: refs,
    } = resultSchema.parse(result)
    const others: Item[] = refs ? [kept('subagent_trajectory_ref', refs)] : []
    const given = readResult(content, others)

    // An agent that acts through its text, with no calls, is given the observation as a user message.
    if (callId || calls.length > 0)
      return [
        {
          kind: 'result',
          callId,
          content: given,
          isError: extra.failed_call_ids?.includes(callId),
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
