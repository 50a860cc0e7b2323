import { memoize } from '../lib/memoize'
import { type Content, textOf } from '../log/message'
import type { MessageContent } from './span'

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

const tellsOfFailure = memoize((content: Content) => {
  const text = textOf(content)
  return TOLD_FAILURES.some((pattern) => pattern.test(text))
})
