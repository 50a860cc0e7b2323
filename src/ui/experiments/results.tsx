import type { ReactNode } from 'react'
import { Tabbed } from '../base/controls/panel'
import { AnswersGrid } from './answers/answers-grid'
import { AddColumn, FilterSelect } from './answers/answers-tools'
import { CaseDrop } from './cases/case-drop'
import { CommandNote } from './command-note'
import { ModelLine } from './model-line'
import { PathTable } from './path-table'
import { type ResultsTab, useShownTabs } from './shown-tabs'
import { useAsked } from './use-asked'
import type { Editing } from './use-experiment'
import { VariantTable } from './variant-table'

/** The workbench's right side. */
export function Results(editing: Editing): ReactNode {
  const shown = useShownTabs(({ tab }) => tab)

  const tabs = [
    [
      'Answers',
      <CaseDrop key="answers" editing={editing}>
        <AnswersGrid {...editing} />
      </CaseDrop>,
    ],
    ['Scores', <Figures key="scores" table={VariantTable} />],
    ['Tool paths', <Figures key="paths" table={PathTable} />],
  ] as const

  return (
    <section className="panel" aria-label="Results">
      <CommandNote {...editing} />
      <ModelLine {...editing} />
      <Tabbed<ResultsTab>
        label="Views of the results"
        tabs={tabs}
        shown={shown}
        onShow={(tab) => useShownTabs.setState({ tab })}
        tools={
          <>
            {shown === 'Answers' && <FilterSelect {...editing} />}
            <AddColumn {...editing} />
          </>
        }
      />
    </section>
  )
}

function Figures({ table: Table }: { readonly table: typeof PathTable }): ReactNode {
  const scores = useAsked((shown, id) => shown.scores(id))
  return <div className="scroller results">{scores && <Table {...scores} />}</div>
}
