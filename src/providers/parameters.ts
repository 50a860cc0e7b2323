import * as z from 'zod'
import type { Model } from '../log/request'
import { LIMIT_FIELDS } from './apis'
import { presetIdOf } from './presets'

/** The names that lead to a value in a model's `params`. */
export type ParameterPath = readonly [string, ...string[]]

const EFFORTS = ['none', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max']
const ANTHROPIC_EFFORTS = ['low', 'medium', 'high', 'xhigh', 'max']

interface NumberParameter {
  readonly label: string
  readonly hint?: string
  readonly path: ParameterPath
  readonly schema: z.ZodNumber
}

/** The numbers among a model's parameters that have a field of their own. */
export function numberParametersOf({ params }: Model): NumberParameter[] {
  // The limit stays under the name that it has. Each format sends it under the provider's own.
  const limit = LIMIT_FIELDS.find((name) => name in params) ?? 'max_tokens'

  return [
    { label: 'Temperature', path: ['temperature'], schema: z.number().nonnegative() },
    {
      label: 'Output limit',
      hint: 'In tokens, reasoning included.',
      path: [limit],
      schema: z.int().positive(),
    },
  ]
}

export function effortPath(model: Model): ParameterPath {
  if (model.api === 'anthropic') return ['output_config', 'effort']
  if (model.api === 'openai-responses') return ['reasoning', 'effort']

  // OpenRouter's own name is the nested one, but it also reads OpenAI's.
  const isNested = presetIdOf(model) === 'openrouter' && !('reasoning_effort' in model.params)
  return isNested ? ['reasoning', 'effort'] : ['reasoning_effort']
}

/** The levels that the format defines. A model may take only some of them. */
export function effortsOf({ api }: Model): readonly string[] {
  return api === 'anthropic' ? ANTHROPIC_EFFORTS : EFFORTS
}
