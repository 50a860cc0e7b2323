import JSON5 from 'json5'
import * as z from 'zod'
import { firstIssue, messageOf } from '../lib/errors'
import { toToolName } from '../log/message'
import { jsonObjectSchema } from '../log/request'
import { type ToolEntry, toolSchema } from '../tools/entries'
import { FileError } from './file-error'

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
const SCHEMA_KEYS = ['parameters', 'input_schema', 'inputSchema', 'parametersJsonSchema', 'schema']

const STRING = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'/g
/** A string or comment, which is kept, or one of Python's three constants. */
const PYTHON = new RegExp(`${STRING.source}|//.*|\\b(True|False|None)\\b`, 'g')
/** A string or comment, which is kept, or strings in brackets, which Python joins. */
const PYTHON_JOIN = new RegExp(
  `${STRING.source}|//.*|\\(\\s*((?:(?:${STRING.source})\\s*)+)\\)`,
  'g',
)
const CONSTANTS: Record<string, string> = { True: 'true', False: 'false', None: 'null' }

const namedSchema = z.looseObject({ name: z.string(), description: z.string().nullish() })

export interface PastedTools {
  readonly tools: ToolEntry[]
  /** The types of tools that a provider runs itself, such as web search. */
  readonly skipped: string[]
}

/** Tool definitions in any provider's shape, as JSON or as written in code, made into manual tools. */
export function readToolDefinitions(text: string): PastedTools {
  const found = unwrap(parseLoosely(text))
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

/** Drops a code fence or an assignment around the value, and takes several values as a list. */
function parseLoosely(text: string): unknown {
  const inner = /[[{].*[\]}]/s.exec(text)?.[0]
  if (!inner) throw new FileError('Paste one definition as JSON, or a list of them.')

  const items = inner
    .replace(PYTHON_JOIN, (found, parts: string | undefined) =>
      parts
        ? JSON.stringify(
            Array.from(parts.match(STRING) ?? [], (part) => JSON5.parse(part)).join(''),
          )
        : found,
    )
    .replace(PYTHON, (found, constant: string | undefined) => CONSTANTS[constant ?? ''] ?? found)
    .replace(/\}(\s*[\r\n]\s*)\{/g, '},$1{')

  try {
    return JSON5.parse(`[${items}]`)
  } catch (error) {
    throw new FileError(`Not valid JSON: ${messageOf(error).replace('JSON5: ', '')}.`)
  }
}

function unwrap(value: unknown): Record<string, unknown>[] {
  if (Array.isArray(value)) return value.flatMap(unwrap)

  const object = jsonObjectSchema.catch({}).parse(value)
  const wrapper = WRAPPERS.find((key) => object[key] instanceof Object)
  return wrapper ? unwrap(object[wrapper]) : [object]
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

    return { name: toToolName(named.name), description: named.description ?? '', parameters }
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
