import { findCacheBreaks } from './cache-breaks'
import { findErrors } from './errors'
import type { Evidence, Finding } from './finding'
import { findLargeResults } from './large-results'
import { findRepeats, repeatsIn } from './repeats'
import { findSlowSteps } from './slow-steps'

/** What is worth a look in a run, the gravest first. Findings of one kind about one tool are told as one. */
export function findingsIn(evidence: Evidence): Finding[] {
  const repeats = repeatsIn(evidence)

  return [
    ...findErrors(repeats, evidence),
    ...findRepeats(repeats, evidence),
    ...findLargeResults(evidence),
    ...findCacheBreaks(evidence),
    ...findSlowSteps(evidence),
  ].sort((a, b) => b.weight - a.weight)
}
