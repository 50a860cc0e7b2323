import type { ModelRequest } from '../agent/provider'
import { stringifyJson } from '../lib/json'
import type { Model, ToolSchema } from '../log/request'
import { LIMIT_FIELDS } from './apis'
import { type ModelQuirks, type Quirks, quirksOf } from './quirks'
import { forClaude } from './schemas/claude'
import type { JsonSchema } from './schemas/subschemas'
import { withPlainRoot } from './schemas/tool-root'

/** Parameters that servers refuse in a request with no tools. */
const TOOL_FIELDS = ['tool_choice', 'parallel_tool_calls']

export type Choice = Exclude<Model['toolChoice'], 'auto' | undefined>

export const CACHED = { cache_control: { type: 'ephemeral' } }

/** What a request asks for, in any format, once its provider's quirks are allowed for. */
interface Options {
  readonly system: string
  readonly tools: ModelRequest['tools']
  readonly choice: Choice | undefined
  /** For the server to enforce. */
  readonly schema: Model['schema']
  readonly params: Record<string, unknown>
}

/** `own` holds the quirks of the format itself, which go over the provider's. */
export function optionsOf(request: ModelRequest, own: Quirks = {}): Options {
  const quirks = { ...quirksOf(request.config), ...own }
  const wanted = quirks.toolChoice === 'unsupported' ? undefined : choiceOf(request)
  const wantsCall = wanted !== undefined && wanted !== 'none'
  const choice = wantsCall && quirks.toolChoice === 'asked' ? undefined : wanted
  const only =
    quirks.toolChoice === 'unnamed' && typeof choice === 'object' ? choice.name : undefined
  const tools = only ? request.tools.filter(({ name }) => name === only) : request.tools

  // Writing to the cache costs extra, and a side request is never sent again.
  const isCached = quirks.cache && quirks.cacheParam && request.purpose === 'main'
  const params = {
    ...(isCached && CACHED),
    ...request.config.params,
    ...(wantsCall && choice && quirks.whenForced),
  }

  return {
    system: systemOf(request),
    tools: quirks.fitSchemas ? tools.map((tool) => fitTool(tool, request.config)) : tools,
    choice: only ? 'required' : choice,
    // A forced reply is a call.
    schema: wantsCall ? undefined : enforcedSchema(request),
    params: fitParams(params, quirks, tools.length > 0),
  }
}

/** Claude holds a strict tool to the rules of a reply schema. One that cannot keep them is not strict. */
function fitTool(given: ToolSchema, config: Model): ToolSchema {
  const tool = withPlainRoot(given)
  if (!tool.strict || !isClaude(config)) return tool

  const parameters = forClaude(tool.parameters)
  return parameters ? { ...tool, parameters } : { ...tool, strict: undefined }
}

function isClaude({ api, id }: Model): boolean {
  return api === 'anthropic' || /claude/i.test(id)
}

function fitParams(
  params: Options['params'],
  { omit = [], limitField, maxOutput = Infinity }: ModelQuirks,
  hasTools: boolean,
): Options['params'] {
  const omitted = hasTools ? omit : [...omit, ...TOOL_FIELDS]
  const fitted = Object.entries(params)
    .filter(([name]) => !omitted.includes(name))
    .map(([name, value]) =>
      LIMIT_FIELDS.includes(name)
        ? [limitField || name, typeof value === 'number' ? Math.min(value, maxOutput) : value]
        : [name, value],
    )

  return Object.fromEntries(fitted)
}

/**
 * The system prompt, which also asks for what the server cannot enforce. It stays the same from
 * step to step, since caches and signatures depend on it.
 */
export function systemOf(request: ModelRequest): string {
  const schema = replySchemaOf(request)
  const shape = schema && !enforcedSchema(request) ? askForSchema(schema) : ''

  return [request.system, askForCall(request), shape].filter(Boolean).join('\n\n')
}

export function askForSchema(schema: JsonSchema): string {
  return `Reply with JSON that fits this schema: ${stringifyJson(schema)}`
}

function askForCall(request: ModelRequest): string {
  const call = quirksOf(request.config).toolChoice === 'asked' && callWantedIn(request)
  if (!call) return ''

  const tool = call === 'required' ? 'one of your tools' : `the tool ${call.name}`
  return `After each message from the user, call ${tool} before you answer.`
}

function replySchemaOf({ config, purpose, schema }: ModelRequest): Model['schema'] {
  return purpose === 'main' ? config.schema : schema
}

function enforcedSchema(request: ModelRequest): Model['schema'] {
  const { config } = request
  const schema = replySchemaOf(request)

  return schema && isClaude(config) && quirksOf(config).fitSchemas ? forClaude(schema) : schema
}

/** A call is forced only right after input. Forced after its result too, it would never end. */
function choiceOf(request: ModelRequest): Choice | undefined {
  const { config, tools, messages, toolChoice } = request
  if (tools.length > 0 && (toolChoice ?? config.toolChoice) === 'none') return 'none'

  return messages.at(-1)?.role === 'tool' ? undefined : callWantedIn(request)
}

function callWantedIn({ config, tools }: ModelRequest): Exclude<Choice, 'none'> | undefined {
  const { toolChoice: choice } = config
  if (choice === 'required') return tools.length > 0 ? choice : undefined

  const isOffered = typeof choice === 'object' && tools.some(({ name }) => name === choice.name)
  return isOffered ? choice : undefined
}
