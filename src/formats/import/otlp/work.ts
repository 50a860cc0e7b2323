import { isRecord } from '../../../lib/json'
import { textOf } from '../../../log/message'
import type { ToolSchema, Usage } from '../../../log/request'
import { readContent } from '../content'
import { list } from '../lenient-schemas'
import {
  paramsIn,
  readConversation,
  readToolOutput,
  structured,
  toolsIn,
  unquoted,
} from '../spans/payloads'
import type { ModelRequest, ToolRun, Work } from '../spans/span'
import { first, firstAmount, firstText, listUnder, SIMULATED, UNANSWERED } from './attributes'
import { answerIn, damagedMessages, INPUTS, OUTPUTS, promptOf } from './messages'
import type { Attributes, PlainSpan } from './spans'
import { usageOf } from './usage'

/** Where each convention says what a span is. */
const KINDS = [
  'gen_ai.operation.name',
  'openinference.span.kind',
  'ai.operationId',
  'llm.request.type',
  'traceloop.span.kind',
  'langfuse.observation.type',
]
const REQUEST = new RegExp(
  `^(chat|generate_content|(text_)?completion|LLM|generation|ai\\..*\\.do(Generate|Stream)|${UNANSWERED})$`,
)
const TOOL = /^(execute_tool|TOOL|tool|ai\.toolCall)$/
const CONTENT = /^(ai\.prompt|gen_ai\.(prompt|completion|(in|out)put\.messages)|llm\.input_m)/

const PARAMS = [
  'temperature',
  'top_p',
  'top_k',
  'max_tokens',
  'seed',
  'frequency_penalty',
  'presence_penalty',
]

/** What a span stands for, by the GenAI conventions or those of OpenInference, OpenLLMetry, the AI SDK or ADK. */
export function workOf(span: PlainSpan): Work {
  const { attributes } = span
  const usage = usageOf(attributes)

  if (isRequestSpan(span)) return requestOf(span, usage)
  // The OpenAI Agents SDK has a span for a hand-off, beside the call that asked for it.
  if (isOfKind(TOOL, attributes) && !span.name?.startsWith('handoff')) return toolRunOf(span)

  const input = first(attributes, 'gen_ai.input.messages', ...INPUTS)
  const output = first(attributes, 'gen_ai.output.messages', ...OUTPUTS)
  return {
    kind: 'other',
    messages: () => readConversation(input, output),
    hasTokens: usage !== undefined,
    hasContent: Object.keys(attributes).some((key) => CONTENT.test(key)),
  }
}

/** Before the conventions named the operation, a model's name was the only sign of a request. */
function isRequestSpan({ attributes }: PlainSpan): boolean {
  return first(attributes, ...KINDS) === undefined
    ? 'gen_ai.request.model' in attributes
    : isOfKind(REQUEST, attributes)
}

function isOfKind(pattern: RegExp, attributes: Attributes): boolean {
  return KINDS.some((key) => pattern.test(String(attributes[key])))
}

function requestOf(span: PlainSpan, usage: Usage | undefined): ModelRequest {
  const { attributes } = span
  const { setup, input } = promptOf(span)
  const { reply, others } = answerIn(span)
  const instructions = attributes['gen_ai.system_instructions']
  const finish = first(
    attributes,
    'gen_ai.response.finish_reasons',
    'gen_ai.completion.0.finish_reason',
    'llm.finish_reason',
  )

  return {
    kind: 'request',
    setup: {
      model: firstText(
        attributes,
        'gen_ai.request.model',
        'llm.model_name',
        'ai.model.id',
        'gen_ai.response.model',
        'langfuse.observation.model.name',
      ),
      system:
        instructions === undefined
          ? setup.system
          : textOf(readContent(list.parse(structured(instructions)) ?? instructions)),
      tools: toolsOf(attributes) ?? setup.tools,
      params: paramsOf(attributes),
    },
    input,
    reply,
    others: [...others, ...damagedMessages(attributes)],
    usage,
    isCutOff: /length|max_tokens/i.test(String(finish)),
    responseId: firstText(attributes, 'gen_ai.response.id'),
    isDelta: attributes['stepwell.input.is_delta'] === true,
    isUnsent: attributes['gen_ai.operation.name'] === UNANSWERED,
  }
}

function toolsOf(attributes: Attributes): ToolSchema[] | undefined {
  return toolsIn(
    first(attributes, 'gen_ai.tool.definitions', 'ai.prompt.tools') ?? [
      ...listUnder(attributes, 'llm.tools').map((tool) => tool['tool.json_schema']),
      ...listUnder(attributes, 'llm.request.functions').map((tool) => ({
        ...tool,
        parameters: structured(first(tool, 'parameters', 'input_schema')),
      })),
    ],
  )
}

function paramsOf(attributes: Attributes): Record<string, unknown> | undefined {
  const named = PARAMS.map((name) => [name, firstAmount(attributes, `gen_ai.request.${name}`)])

  return paramsIn({
    ...paramsIn(attributes['llm.invocation_parameters']),
    // Langfuse files the AI SDK's own settings among these.
    ...('ai.operationId' in attributes
      ? {}
      : paramsIn(attributes['langfuse.observation.model.parameters'])),
    ...paramsIn(Object.fromEntries(named)),
  })
}

function toolRunOf({ attributes, name: spanName = '' }: PlainSpan): ToolRun {
  const name =
    firstText(
      attributes,
      'gen_ai.tool.name',
      'tool.name',
      'ai.toolCall.name',
      'traceloop.entity.name',
    ) ?? spanName
  const description = first(attributes, 'tool.description', 'gen_ai.tool.description')
  const parameters = structured(attributes['tool.parameters'])
  const output = first(
    attributes,
    'gen_ai.tool.call.result',
    'ai.toolCall.result',
    'gcp.vertex.agent.tool_response',
    'traceloop.entity.output',
    ...OUTPUTS,
  )

  const callId = firstText(
    attributes,
    'gen_ai.tool.call.id',
    'tool_call.id',
    'tool.id',
    'ai.toolCall.id',
  )
  // The AI SDK writes even a text as JSON.
  const outcome = readToolOutput('ai.toolCall.result' in attributes ? unquoted(output) : output)

  return {
    kind: 'tool',
    ...(attributes[SIMULATED] === true && { simulated: true }),
    name,
    callId: callId ?? outcome.callId,
    result: outcome.result,
    arguments: first(
      attributes,
      'gen_ai.tool.call.arguments',
      'ai.toolCall.args',
      'gcp.vertex.agent.tool_call_args',
      ...INPUTS,
    ),
    definition: isRecord(parameters)
      ? toolsIn([{ name, description, parameters }])?.[0]
      : undefined,
  }
}
