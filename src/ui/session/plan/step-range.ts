import type { Span } from '../../../trace/span'

/** Such as `step 4` or `steps 4 to 12`. */
export function stepRange(first: Span, last: Span): string {
  return first.step === last.step ? `step ${first.step}` : `steps ${first.step} to ${last.step}`
}
