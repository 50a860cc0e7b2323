import * as z from 'zod'
import { failure } from '../agent/tool'
import { definitionFields, optionFields } from './fields'
import { defineKind } from './kind'

const manualSchema = z.strictObject({
  kind: z.literal('manual'),
  ...definitionFields,
  ...optionFields,
})

export const manual = defineKind(manualSchema, {
  waits: true,
  run: () => failure('This tool is answered by hand, and nobody has answered.'),
})
