import { type ReactNode, useState } from 'react'
import { Tabbed } from '../base/controls/panel'
import { CaseTable } from './case-table'
import { CommandNote } from './command-note'
import { ModelLine } from './model-line'
import { PathTable } from './path-table'
import { useAsked } from './use-asked'
import type { Editing } from './use-experiment'
import { VariantTable } from './variant-table'

type TabName = 'Answers' | 'Scores' | 'Tool paths'

/** The workbench's right side. */
export function Results(editing: Editing): ReactNode {
  const [shown, setShown] = useState<TabName>('Answers')

  const tabs = [
    ['Answers', <Figures key="answers" table={CaseTable} />],
    ['Scores', <Figures key="scores" table={VariantTable} />],
    ['Tool paths', <Figures key="paths" table={PathTable} />],
  ] as const

  return (
    <section className="panel" aria-label="Results">
      <CommandNote {...editing} />
      <ModelLine {...editing} />
      <Tabbed<TabName> label="Views of the results" tabs={tabs} shown={shown} onShow={setShown} />
    </section>
  )
}

function Figures({ table: Table }: { readonly table: typeof PathTable }): ReactNode {
  const scores = useAsked((shown, id) => shown.scores(id))
  return <div className="scroller results">{scores && <Table {...scores} />}</div>
}
