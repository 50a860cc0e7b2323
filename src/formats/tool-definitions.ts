import * as z from 'zod'
import { firstIssue } from '../lib/errors'
import { toToolName } from '../log/message'
import { jsonObjectSchema } from '../log/request'
import { type ToolEntry, toolSchema } from '../tools/entries'
import { FileError } from './file-error'
import { readPastedValues } from './pasted-code'

/** Keys under which a request, a response or an assignment holds the list, or one item of it. */
const WRAPPERS = [
  'tools',
  'functions',
  'functionDeclarations',
  'function_declarations',
  'result',
  'function',
  'toolSpec',
]
/** What code calls the list. */
const LIST_NAMES = ['tools', 'functions']
const SCHEMA_KEYS = ['parameters', 'input_schema', 'inputSchema', 'parametersJsonSchema', 'schema']

const namedSchema = z.looseObject({ name: z.string(), description: z.string().nullish() })

export interface PastedTools {
  readonly tools: ToolEntry[]
  /** The types of tools that a provider runs itself, such as web search. */
  readonly skipped: string[]
}

/** Tool definitions in any provider's shape, as JSON or as written in code, made into manual tools. */
export function readToolDefinitions(text: string): PastedTools {
  const found = unwrap(readPastedValues(text, LIST_NAMES))
  const pasted: PastedTools = { tools: [], skipped: [] }

  for (const [index, item] of found.entries()) {
    const definition = definitionOf(item, index)
    const { data, error } = toolSchema.safeParse({ kind: 'manual', ...definition })

    if (!definition && typeof item.type === 'string') pasted.skipped.push(item.type)
    else if (!definition) throw new FileError(`Item ${index + 1} has neither a name nor a schema.`)
    else if (error) throw new FileError(`${definition.name}: ${firstIssue(error)}.`)
    else if (pasted.tools.some(({ name }) => name === data.name))
      throw new FileError(`"${data.name}" is listed twice.`)
    else pasted.tools.push(data)
  }

  if (pasted.tools.length === 0) throw new FileError('There is no function tool in this text.')
  return pasted
}

function unwrap(value: unknown): Record<string, unknown>[] {
  if (Array.isArray(value)) return value.flatMap(unwrap)

  const object = jsonObjectSchema.catch({}).parse(value)
  const wrapper = WRAPPERS.find((key) => object[key] instanceof Object)
  if (!wrapper) return [object]

  // `strict` is often written beside `function` rather than in it.
  const beside = wrapper === 'function' ? { strict: object.strict } : {}
  return unwrap(object[wrapper]).map((item) => ({ ...beside, ...item }))
}

function definitionOf(
  item: Record<string, unknown>,
  index: number,
): Record<string, unknown> | undefined {
  const named = namedSchema.safeParse(item).data
  const parameters = SCHEMA_KEYS.map((key) => item[key]).find(Boolean)
  const isHosted =
    typeof item.type === 'string' &&
    !['function', 'custom', 'object'].includes(item.type.toLowerCase())

  if (isHosted) return undefined
  if (named && !('properties' in item)) {
    const misnamed =
      !parameters &&
      Object.keys(item).find((key) => item[key] instanceof Object && 'properties' in item[key])
    if (misnamed)
      throw new FileError(
        `${named.name}: its schema is under "${misnamed}". Call that "parameters".`,
      )

    const { name, description, strict } = named
    return {
      name: toToolName(name),
      description: description ?? '',
      parameters,
      strict: strict ?? undefined,
    }
  }
  if (!('properties' in item || 'type' in item)) return undefined

  // A bare schema is named by its title.
  const { name, description = '', ...schema } = item
  return {
    name: toToolName(String(name ?? item.title ?? `tool_${index + 1}`)),
    description,
    parameters: schema,
  }
}
