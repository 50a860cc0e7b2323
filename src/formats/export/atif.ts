import { version } from '../../../package.json'
import { parseArguments, stringifyJson } from '../../lib/json'
import { textOf } from '../../log/message'
import { jsonObjectSchema } from '../../log/request'
import { asFunctions } from '../../providers/openai-chat/encode'
import { type Dialogue, type DialogueMessage, type DialogueReply, withImageNotes } from './dialogue'

/** The latest that the common readers take without a warning. */
const SCHEMA_VERSION = 'ATIF-v1.7'

export function toAtif({ info, name, config, system, tools, turns, usage }: Dialogue): string {
  const messageSteps = turns.flatMap(({ messages }) => messages).map(toStep)
  const steps = (
    system ? [{ source: 'system', message: system }, ...messageSteps] : messageSteps
  ).map((step, index) => ({ step_id: index + 1, ...step }))

  return `${stringifyJson({
    schema_version: SCHEMA_VERSION,
    session_id: info.id,
    agent: { name, version, model_name: config.id, tool_definitions: asFunctions(tools) },
    steps,
    final_metrics: {
      total_prompt_tokens: usage.inputTokens,
      total_completion_tokens: usage.outputTokens,
      total_steps: steps.length,
    },
  })}\n`
}

function toStep(message: DialogueMessage | DialogueReply): object {
  const timestamp = (message.time > 0 && new Date(message.time).toJSON()) || undefined
  if (message.role === 'user')
    return { source: 'user', timestamp, message: withImageNotes(message.content) }

  const { content, usage, cost, config } = message
  const failed = message.calls.filter(({ result }) => result?.isError).map(({ id }) => id)
  const results = message.calls.flatMap(({ id, result }) =>
    result ? { source_call_id: id, content: withImageNotes(result.content) } : [],
  )

  // The format wants an object, so arguments that are not one are kept as text inside one.
  const calls = message.calls.map(({ id, name, arguments: text }) => ({
    tool_call_id: id,
    function_name: name,
    arguments: jsonObjectSchema.safeParse(parseArguments(text)).data ?? { invalid_json: text },
  }))

  return {
    source: 'agent',
    timestamp,
    model_name: config.id,
    message: textOf(content),
    reasoning_content: textOf(content, 'reasoning') || undefined,
    tool_calls: calls.length > 0 ? calls : undefined,
    observation: results.length > 0 ? { results } : undefined,
    metrics: usage && {
      prompt_tokens: usage.inputTokens,
      completion_tokens: usage.outputTokens,
      cached_tokens: usage.cachedTokens,
      cost_usd: cost,
    },
    extra: failed.length > 0 ? { failed_call_ids: failed } : undefined,
  }
}
