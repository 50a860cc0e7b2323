import type { ReactNode } from 'react'
import { lazyPart } from '../base/controls/lazy-part'
import { Tabbed } from '../base/controls/panel'
import { AnswersGrid } from './answers/answers-grid'
import { AddColumn, FilterSelect } from './answers/answers-tools'
import { CaseDrop } from './cases/case-drop'
import { CommandNote } from './command-note'
import { ModelLine } from './model-line'
import { RerunLine } from './rerun-line'
import { PathsTab } from './scores/paths-tab'
import { ScoresTab } from './scores/scores-tab'
import { type ResultsTab, useShownTabs } from './shown-tabs'
import type { Editing } from './use-experiment'

const SuggestionsTab = lazyPart(
  async () => (await import('./suggestions/suggestions-tab')).SuggestionsTab,
)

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
    ['Scores', <ScoresTab key="scores" />],
    ['Tool paths', <PathsTab key="paths" id={editing.id} />],
    ['Suggestions', <SuggestionsTab key="suggestions" {...editing} />],
  ] as const

  return (
    <section className="panel" aria-label="Results">
      <RerunLine {...editing} />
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
