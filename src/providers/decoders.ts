import type { ModelRequest } from '../agent/provider'
import { AnthropicDecoder } from './anthropic/decode'
import type { Decoder } from './decoder'
import { ChatDecoder } from './openai-chat/decode'
import { ResponsesDecoder } from './openai-responses/decode'
import type { RemoteApi } from './presets'

export const DECODERS: Record<RemoteApi, new (request: ModelRequest) => Decoder> = {
  'openai-chat': ChatDecoder,
  'openai-responses': ResponsesDecoder,
  anthropic: AnthropicDecoder,
}
