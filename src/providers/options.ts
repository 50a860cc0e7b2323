import type { ModelRequest } from '../agent/provider'
import type { Model } from '../log/request'
import { type Quirks, quirksOf } from './quirks'

/** The names that formats and providers give the output limit. */
export const LIMIT_FIELDS = ['max_tokens', 'max_completion_tokens', 'max_output_tokens']

/** Parameters that servers refuse in a request with no tools. */
const TOOL_FIELDS = ['tool_choice', 'parallel_tool_calls']

export type Choice = Exclude<Model['toolChoice'], 'auto' | undefined>

/** What a request asks for, in any format, once its provider's quirks are allowed for. */
interface Options {
  readonly tools: ModelRequest['tools']
  readonly choice: Choice | undefined
  readonly schema: Model['schema']
  readonly params: Record<string, unknown>
}

/** `own` holds the quirks of the format itself, which go over the provider's. */
export function optionsOf(request: ModelRequest, own: Quirks = {}): Options {
  const { config, purpose } = request
  const schema = purpose === 'main' ? config.schema : request.schema
  const quirks = { ...quirksOf(config), ...own }
  const wanted = quirks.toolChoice === 'unsupported' ? undefined : choiceOf(request)
  const isForced = wanted !== undefined && wanted !== 'none'
  const only =
    quirks.toolChoice === 'unnamed' && typeof wanted === 'object' ? wanted.name : undefined
  const tools = only ? request.tools.filter(({ name }) => name === only) : request.tools

  const omitted = [...(quirks.omit ?? []), ...(tools.length > 0 ? [] : TOOL_FIELDS)]
  const params = Object.entries({ ...config.params, ...(isForced && quirks.whenForced) })
    .filter(([name]) => !omitted.includes(name))
    .map(([name, value]) => [(LIMIT_FIELDS.includes(name) && quirks.limitField) || name, value])

  return {
    tools,
    choice: only ? 'required' : wanted,
    // A forced reply is a call.
    schema: isForced ? undefined : schema,
    params: Object.fromEntries(params),
  }
}

/** A call is forced only right after input. Forced after its result too, it would never end. */
function choiceOf({ config, tools, messages, toolChoice }: ModelRequest): Choice | undefined {
  const choice = toolChoice ?? config.toolChoice ?? 'auto'
  if (tools.length === 0 || choice === 'auto') return undefined
  if (choice === 'none') return choice

  const isOffered = choice === 'required' || tools.some(({ name }) => name === choice.name)
  return isOffered && messages.at(-1)?.role !== 'tool' ? choice : undefined
}

/** OpenAI enforces a schema only in strict mode, which it refuses unless every object is closed and complete. */
export function isStrict(schema: unknown): boolean {
  if (!(schema instanceof Object)) return true

  const {
    type,
    properties = {},
    required,
    additionalProperties,
  } = Object.fromEntries(Object.entries(schema))
  const isClosed =
    additionalProperties === false &&
    Object.keys(properties).every((name) => [required].flat().includes(name))
  return (![type].flat().includes('object') || isClosed) && Object.values(schema).every(isStrict)
}
