import type { ShownInvestigation } from '../../../worker/api'
import { causeService } from './service'
import { asksNothing, startWork } from './work'

/** Searches until there is an answer, or the cap is reached. */
export function startSearch(id: string): void {
  startWork(
    ({ runsLeft }) => ({ runs: runsLeft }),
    async (isApproved) => (await causeService()).search(id, isApproved),
  )
}

/** Goes on with a search that a reload or another tab has left, unless the user would have to be asked. */
export function resumeSearch(investigation: ShownInvestigation): void {
  if (investigation.phase === 'interrupted' && asksNothing(investigation))
    startSearch(investigation.id)
}
