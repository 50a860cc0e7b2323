import { ProviderError, type StreamEnd } from '../agent/provider'
import type { Failure, Usage } from '../log/request'

/** The reasons, in any format, for which a reply stands. */
const FINISHES: readonly [StreamEnd['finish'], RegExp][] = [
  ['stop', /^(stop|stop_sequence|end|end_turn|eos|eos_token|completed?)$/],
  ['stop', /^(tool_calls?|tool_use|function_call)$/],
  ['length', /^(length|model_length|max_tokens|max_output_tokens)$/],
  ['paused', /^pause_turn$/],
]

/** Reasons after which what has streamed is not a reply. The first match wins. */
const FAILURES: readonly [RegExp, Failure['kind'], string][] = [
  [/context_window_exceeded/, 'overflow', "The reply filled the model's context window."],
  [
    /function_call_filter|malformed_|unexpected_tool_call/,
    'bad-reply',
    'The model wrote a call that the provider refused.',
  ],
  [
    /content_filter|safety|recitation|prohibited_content|blocklist|spii|sensitive/,
    'bad-request',
    "The provider's content filter stopped the reply.",
  ],
  [/^refusal/, 'bad-request', 'The model refused to go on.'],
  [/^schema_enforcement_failed/, 'server', 'The provider could not keep the reply to the schema.'],
  [/^insufficient_system_resource/, 'server', 'The provider ran out of capacity in mid-reply.'],
  [/error$|^abort/, 'server', 'The provider ended the reply with an error.'],
]

const UNKNOWN = 'The reply ended for a reason that Stepwell does not know, so it may be incomplete.'

/** How a reply ended, by the provider's reason. Only a reason that is known to be good is no failure. */
export function endOf(given: string | undefined, usage: Usage | undefined): StreamEnd {
  const reason = given?.toLowerCase() || 'stop'
  // Gemini gives its own reason after the format's, as in "content_filter: RECITATION".
  const [general = ''] = reason.split(':')
  const finish = FINISHES.find(([, reasons]) => reasons.test(general))?.[0]
  if (finish) return { finish, usage }

  const [, kind = 'bad-request', what = UNKNOWN] =
    FAILURES.find(([reasons]) => reasons.test(reason)) ?? []
  throw new ProviderError({ kind, message: `${what} (${given})` }, usage)
}
