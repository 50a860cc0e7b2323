import type { ReactNode } from 'react'
import { hasFailed } from '../../../cause/fix/choose-cases'
import { variantsOf } from '../../../experiments/versions'
import { Select } from '../../base/controls/fields'
import { experimentService } from '../../base/stores/experiments'
import { attempt } from '../../base/stores/notices'
import { inOrder } from '../../base/stores/session'
import { openSession } from '../../base/stores/sessions'
import type { FixHost } from '../../base/suggestions/fix-host'
import { Suggestions } from '../../base/suggestions/suggestions'
import { useCanRunCommand } from '../command-note'
import { cancelRuns, startOtherRuns } from '../running'
import { useShownTabs } from '../shown-tabs'
import { useSummary } from '../use-asked'
import { type Editing, useEditedColumn, useWorkbench } from '../use-experiment'
import { takeSuggestion, textsToChange } from './take'

/** Suggest a fix, for a column that has failures. */
export function SuggestionsTab(editing: Editing): ReactNode {
  const { id, experiment } = editing
  const { access, isRunning, revision } = useWorkbench()
  const canRun = useCanRunCommand(experiment) || !experiment.command
  const names = variantsOf(experiment).map(({ name }) => name)
  const column = useColumnToFix(names)

  const openRun = async (key: string): Promise<void> =>
    openSession(await (await experimentService()).shown.sessionOf(id, key))

  const host: FixHost = {
    ...{ id, revision, isRunning },
    target: { column },
    isReadOnly: access !== 'own',
    isInUsersCode: experiment.command !== undefined,
    // What was typed is saved first.
    service: () => inOrder(experimentService),
    start({ needs, runs }, work) {
      if (!canRun) throw new Error('No stepwell attach is connected that can run this command.')
      startOtherRuns(editing, { needs, runs: { unrun: runs } }, work)
    },
    cancel: () => cancelRuns(id),
    textsFor: (fixes) => textsToChange(experiment, fixes),
    take: takeSuggestion,
    openRun: (key) => attempt(openRun(key)),
  }

  return (
    <div className="scroller padded stack">
      {names.length > 1 && (
        <div className="row">
          <span aria-hidden>Column to fix</span>
          <Select
            label="Column to fix"
            options={names}
            value={column}
            onChange={(columnToFix) => useShownTabs.setState({ columnToFix })}
          />
        </div>
      )}
      <Suggestions host={host} />
    </div>
  )
}

/** The one that the user chose, or else the one in the editor, or another if only that has failures. */
function useColumnToFix(names: readonly string[]): string {
  const chosen = useShownTabs(({ columnToFix }) => columnToFix)
  const edited = names[useEditedColumn(({ place }) => place)] ?? ''
  const columns = useSummary(({ summary }) => summary?.columns)
  const failing = names.filter((name) =>
    columns?.some((one) => one.name === name && hasFailed(one)),
  )

  if (chosen !== undefined && names.includes(chosen)) return chosen
  return failing.includes(edited) ? edited : (failing[0] ?? edited)
}
