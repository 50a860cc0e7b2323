import { type ReactNode, useMemo, useState } from 'react'
import type { Grid } from '../../experiments/grid'
import { summarise } from '../../experiments/report'
import { count } from '../../lib/numbers'
import { Empty, Tabbed } from '../base/controls/panel'
import { CaseTable } from './case-table'
import { PathTable } from './path-table'
import type { Progress } from './use-experiment'
import { VariantTable } from './variant-table'

export function Results({
  grid,
  results,
}: { readonly grid: Grid } & Pick<Progress, 'results'>): ReactNode {
  const summaries = useMemo(() => summarise(grid, results), [grid, results])
  const [shown, setShown] = useState('Cases')
  const unscored = summaries.reduce((sum, summary) => sum + summary.unscored, 0)

  if (!grid.cells.some(({ key }) => results.has(key)))
    return <Empty>No results yet. Choose Run.</Empty>

  const tabs = [
    ['Cases', <CaseTable key="cases" summaries={summaries} results={results} />],
    ['Tool sequences', <PathTable key="paths" summaries={summaries} results={results} />],
  ] as const

  return (
    <div className="scroller results">
      {unscored > 0 && (
        <p className="banner wordy">
          There is no assertion for {count(unscored, 'completed run')}, so nothing was checked
          there. Add one, and the stored runs are graded by it.
        </p>
      )}
      <VariantTable summaries={summaries} />
      <Tabbed<string> label="Details of the results" tabs={tabs} shown={shown} onShow={setShown} />
    </div>
  )
}
