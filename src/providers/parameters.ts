import type { Model } from '../log/request'
import { LIMIT_FIELDS } from './options'
import { presetIdOf } from './presets'

/** The names that lead to a value in a model's `params`. */
export type ParameterPath = readonly [string, ...string[]]

const EFFORTS = ['none', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max']
const ANTHROPIC_EFFORTS = ['low', 'medium', 'high', 'xhigh', 'max']

/** Under the name that it already has, if any. Each format sends it under the provider's own. */
export function outputLimitPath({ params }: Model): ParameterPath {
  return [LIMIT_FIELDS.find((name) => name in params) ?? 'max_tokens']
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
