import { memoize } from '../lib/memoize'
import { type Content, textOf } from '../log/message'
import { contentAt, lastOf, type MessageContent, type Span } from './span'

/** OpenAI's formats have no flag for a failed call, so Codex opens its results with words like these. */
const TOLD_FAILURES = [
  /^(Chunk ID: .*\n)?(Wall time: .*\n)?(Exit code:|Process exited with code) -?[1-9]/,
  /^(apply_patch verification failed|patch rejected|exec command rejected|Script failed\n)/,
  /^\{"output":.*"metadata": ?\{"exit_code": ?-?[1-9]/,
]

/** A result is flagged as an error, or says that its command failed. */
export function isFailure({ isError, content }: MessageContent): boolean {
  return isError || tellsOfFailure(content)
}

/** It is a call whose result at the cursor is a failure. */
export function isFailedCall(span: Span, at: number): boolean {
  const result = span.kind === 'call' ? contentAt(span, at) : undefined
  return result !== undefined && isFailure(result)
}

/** Whether a span of any kind has failed, as the log ends. */
export function hasFailed(span: Span): boolean {
  if (span.kind === 'mark') return span.mark.tone === 'error'
  if (span.kind === 'node') return lastOf(span, 'plan/leave', Infinity)?.data.outcome === 'stalled'
  if (span.kind === 'request') return lastOf(span, 'request/error', Infinity) !== undefined

  return isFailedCall(span, Infinity)
}

const tellsOfFailure = memoize((content: Content) => {
  const text = textOf(content)
  return TOLD_FAILURES.some((pattern) => pattern.test(text))
})
