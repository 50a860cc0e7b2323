import { count } from '../../../lib/numbers'
import type { ImportReport } from '../../../worker/api'

/** What to tell the user after an import. It is empty where the session that opens says it all. */
export function describeImport(report: ImportReport): string {
  const { warning, resultsWithoutRuns } = report
  const lost = `The file lacks the run of ${count(resultsWithoutRuns, 'result')}, which ${resultsWithoutRuns === 1 ? 'was' : 'were'} left out.`

  return [describeAdded(report), warning, resultsWithoutRuns > 0 && lost].filter(Boolean).join(' ')
}

function describeAdded({ isBackup, counts, experimentIds }: ImportReport): string {
  if (!isBackup && experimentIds.length > 0) return `Added ${count(counts.result, 'run')}.`
  if (!isBackup) return counts.session === 1 ? '' : `Imported ${count(counts.session, 'session')}.`

  const added = Object.entries(counts).flatMap(([noun, amount]) =>
    amount > 0 ? count(amount, noun) : [],
  )
  return added.length > 0
    ? `Restored ${new Intl.ListFormat('en').format(added)}.`
    : 'Nothing was added.'
}
