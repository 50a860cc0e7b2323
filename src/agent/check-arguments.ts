import { messageOf } from '../lib/errors'
import { parseArguments } from '../lib/json'
import type { ToolSchema } from '../log/request'
import { schemaMiss } from './schema'
import type { Tool } from './tool'

/** What is wrong with a call's arguments, in words for the model, if anything is. */
export function checkArguments(tool: ToolSchema, text: string): string | undefined {
  const input = parseArguments(text)
  if (input === undefined) return `The arguments for ${tool.name} are not valid JSON.`

  try {
    const miss = schemaMiss(tool.parameters, input)
    return miss && `Invalid arguments for ${tool.name} ${miss}`
  } catch (error) {
    return `The schema of ${tool.name} cannot be used: ${messageOf(error)}`
  }
}

/** As `checkArguments`, for a schema whose patterns might never end. */
export async function checkArgumentsSafely(tool: Tool, text: string): Promise<string | undefined> {
  const tooSlow = await tool.tryPatterns?.(parseArguments(text)).then(() => undefined, messageOf)
  return tooSlow ?? checkArguments(tool, text)
}
