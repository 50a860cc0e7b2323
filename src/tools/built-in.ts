import * as z from 'zod'
import { failure, type Tool } from '../agent/tool'
import { calculator } from './calculator'
import { optionFields } from './fields'
import { defineKind, type Outline } from './kind'
import { listFiles, readFile, writeFile } from './workspace'

export const builtInTools: readonly Tool[] = [listFiles, readFile, writeFile, calculator]

const builtInSchema = z.strictObject({
  kind: z.literal('builtin'),
  name: z.enum(builtInTools.map(({ name }) => name)),
  ...optionFields,
})

function toolFor({ name }: Outline): Tool | undefined {
  return builtInTools.find((tool) => tool.name === name)
}

export const builtIn = defineKind(builtInSchema, {
  defaults: (tool) => ({ parallel: toolFor(tool)?.parallel ?? false }),
  definition: toolFor,
  run: (entry, input, context) => toolFor(entry)?.run(input, context) ?? failure('No such tool.'),
})
