import { version } from '../../../package.json'
import { groupBy } from '../../lib/group-by'
import { parseArguments, stringifyJson } from '../../lib/json'
import { textOf } from '../../log/message'
import { jsonObjectSchema } from '../../log/request'
import { asFunctions } from '../../providers/openai-chat/encode'
import type { SessionInfo } from '../log-file'
import {
  type Dialogue,
  type DialogueMessage,
  type DialogueReply,
  textsOf,
  withImageNotes,
} from './dialogue'
import { Families, type Family } from './families'
import type { Writer } from './writer'

/** The latest that the common readers take without a warning. */
const SCHEMA_VERSION = 'ATIF-v1.7'

/** A line for each session, with its sub-agents inside. One whose parent is not at hand gets its own. */
export class AtifWriter implements Writer {
  readonly #families = new Families<Dialogue>()

  session(dialogue: Dialogue): Iterable<string> {
    const { id, parent } = dialogue.info
    const starter = parent?.kind === 'sub-agent' ? parent.id : undefined
    const size = textsOf(dialogue).reduce((sum, text) => sum + text.length + 100, 0)

    return linesOf(this.#families.add(dialogue, { id, starter, size }))
  }

  rest(): Iterable<string> {
    return linesOf(this.#families.release())
  }
}

function* linesOf(families: readonly Family<Dialogue>[]): Generator<string> {
  for (const family of families) yield `${stringifyJson(toTrajectory(family))}\n`
}

function toTrajectory({ member: dialogue, children }: Family<Dialogue>): object {
  const { info, name, config, system, tools, turns, usage } = dialogue
  const started = groupBy(
    children.map((child) => child.member.info),
    ({ parent }) => parent?.callId,
  )
  const messageSteps = turns.flatMap(({ messages }) => messages).map((one) => toStep(one, started))
  const steps = (
    system ? [{ source: 'system', message: system }, ...messageSteps] : messageSteps
  ).map((step, index) => ({ step_id: index + 1, ...step }))

  return {
    schema_version: SCHEMA_VERSION,
    session_id: info.id,
    trajectory_id: info.id,
    agent: { name, version, model_name: config.id, tool_definitions: asFunctions(tools) },
    steps,
    final_metrics: {
      total_prompt_tokens: usage.inputTokens,
      total_completion_tokens: usage.outputTokens,
      total_steps: steps.length,
    },
    subagent_trajectories: children.length > 0 ? children.map(toTrajectory) : undefined,
  }
}

/** `started` has the sub-agents of each call. */
function toStep(
  message: DialogueMessage | DialogueReply,
  started: ReadonlyMap<unknown, SessionInfo[]>,
): object {
  const timestamp = (message.time > 0 && new Date(message.time).toJSON()) || undefined
  if (message.role === 'user')
    return { source: 'user', timestamp, message: withImageNotes(message.content) }

  const { content, usage, cost, config } = message
  const idsOf = (flag: 'isError' | 'simulated'): string[] | undefined => {
    const ids = message.calls.filter(({ result }) => result?.[flag]).map(({ id }) => id)
    return ids.length > 0 ? ids : undefined
  }
  const extra = { failed_call_ids: idsOf('isError'), simulated_call_ids: idsOf('simulated') }
  const results = message.calls.flatMap(({ id, result }) => {
    const refs = started.get(id)?.map((child) => ({ trajectory_id: child.id }))
    const content = result && withImageNotes(result.content)
    return result || refs ? { source_call_id: id, content, subagent_trajectory_ref: refs } : []
  })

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
    extra: Object.values(extra).some(Boolean) ? extra : undefined,
  }
}
