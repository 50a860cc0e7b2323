import * as z from 'zod'
import type { Plugin } from '../agent/plugin'
import { defineSettings, memoize } from '../agent/slice'
import { success, type Tool } from '../agent/tool'
import { calculator } from './calculator'
import { parametersSchema } from './parameters'
import { listFiles, readFile, writeFile } from './workspace'

export const builtInTools: readonly Tool[] = [listFiles, readFile, writeFile, calculator]

const options = {
  parallel: z.boolean().optional(),
  ask: z.boolean().optional(),
  timeoutMs: z.int32().positive().optional(),
}

const builtInSchema = z.strictObject({
  kind: z.literal('builtin'),
  name: z.enum(builtInTools.map(({ name }) => name)),
  ...options,
})

const mockSchema = z.strictObject({
  kind: z.literal('mock'),
  name: z.string().regex(/^[\w-]{1,64}$/, 'Use 1 to 64 letters, digits, _ or -'),
  description: z.string().default(''),
  parameters: parametersSchema.default({ type: 'object', properties: {} }),
  /** Anything but a string is given to the model as JSON. */
  result: z.unknown().default(''),
  ...options,
})

/** The `tools` of an agent file. */
export const toolsSchema = z
  .array(z.discriminatedUnion('kind', [builtInSchema, mockSchema]))
  .check(({ value, issues }) => {
    const names = value.map(({ name }) => name)
    const twice = names.find((name, index) => names.indexOf(name) < index)
    if (twice) issues.push({ code: 'custom', input: value, message: `"${twice}" is listed twice` })
  })
  .default([])

type ToolEntry = z.infer<typeof toolsSchema>[number]

const entriesOf = defineSettings('tools', toolsSchema)
const toolsFor = memoize((entries: ToolEntry[]) => entries.flatMap(toTool))

/** Offers the tools that the agent file lists. */
export const toolsPlugin: Plugin = { name: 'tools', tools: (state) => toolsFor(entriesOf(state)) }

function toTool(entry: ToolEntry): Tool[] {
  if (entry.kind === 'builtin') {
    return builtInTools
      .filter(({ name }) => name === entry.name)
      .map((tool) => ({ ...tool, ...entry }))
  }

  const { result } = entry
  return [
    { ...entry, run: () => success(typeof result === 'string' ? result : JSON.stringify(result)) },
  ]
}
