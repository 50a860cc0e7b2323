import { countBefore } from '../../log/log'
import type { Trace } from '../trace'
import { fileChanges } from './changes'

/** The paths that this session's own calls changed before the cursor `at`, sorted. A move changes two. */
export function filesChanged(trace: Trace, at: number): string[] {
  const { firsts } = fileChanges(trace)

  return firsts
    .slice(0, countBefore(firsts, at))
    .map(({ path }) => path)
    .sort()
}
