import { dequal } from 'dequal'
import { useEffect } from 'react'
import { numbered, variantsOf, versionOf } from '../../experiments/versions'
import type { GridSummary } from '../../experiments/workbench/grid-summary'
import type { Experiment } from '../../formats/experiment-file'
import { useAnswers, useSummary } from './use-asked'
import { isSaved, useWorkbench } from './use-experiment'

/** Keeps `useSummary` up to date while the workbench is open. */
export function useKeptSummary(): void {
  useAnswers(
    async (shown, id) => {
      const asked = isSaved() ? useWorkbench.getState().editing?.experiment : undefined
      return { asked, summary: await shown.summary(id) }
    },
    undefined,
    ({ asked, summary }) => {
      if (!dequal(summary, useSummary.getState().summary)) useSummary.setState({ summary })
      if (asked) numberWhatHasRun(asked, summary)
    },
  )

  useEffect(() => () => useSummary.setState({ summary: undefined }), [])
}

/** Results from the command line or an older Stepwell have no version. Without one, the first edit would lose them. */
function numberWhatHasRun(experiment: Experiment, { columns }: GridSummary): void {
  const { editing, access } = useWorkbench.getState()
  if (editing?.experiment !== experiment || access !== 'own') return

  const unnumbered = variantsOf(experiment).filter(
    (variant, place) => columns[place]?.hasRuns && !versionOf(experiment, variant),
  )
  if (unnumbered.length > 0) editing.change({ versions: numbered(experiment, unnumbered) })
}
