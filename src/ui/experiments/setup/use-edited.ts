import { useEffect, useEffectEvent, useMemo } from 'react'
import { variantsOf } from '../../../experiments/versions'
import {
  agentOf,
  editable,
  type Placed,
  sharingColumns,
  variantAt,
} from '../../../experiments/workbench/column-settings'
import type { AgentFile } from '../../../formats/agent-file'
import type { Experiment, Variant } from '../../../formats/experiment-file'
import type { ExperimentChanges } from '../../../worker/api'
import { type Editing, useEditedColumn, useIsReadOnly, useWorkbench } from '../use-experiment'

/** The column that the left side shows. */
export interface Edited extends Editing, Placed {
  readonly variant: Variant
  /** What it runs with, or why its settings make no agent. */
  readonly agent: AgentFile | string
  readonly isReadOnly: boolean
  /** Saves an edit, and shows the column that has it. Throws if that is no valid experiment. */
  edit(change: (column: Placed) => Placed): void
}

/** The fields that an edit of a column has changed. */
export function changesTo(before: Experiment, after: Experiment): ExperimentChanges {
  const { agent, variants, versions } = after

  return {
    ...(agent !== before.agent && { agent }),
    ...(variants !== before.variants && { variants }),
    ...(versions !== before.versions && { versions }),
  }
}

export function useEdited(editing: Editing): Edited {
  const { id, experiment, change } = editing
  const isReadOnly = useIsReadOnly()
  const variants = variantsOf(experiment)
  const place = Math.min(useEditedColumn().place, variants.length - 1)
  const variant = variantAt({ experiment, place })
  const agent = useMemo(
    () => agentOf(experiment, variantAt({ experiment, place })),
    [experiment, place],
  )

  const showFirstEditable = useEffectEvent((_id: string) => {
    const first = variants.findIndex(({ version }) => version === undefined)
    if (place === 0 && first > 0) useEditedColumn.setState({ place: first })
  })
  useEffect(() => showFirstEditable(id), [id])

  const edit: Edited['edit'] = (makeChange) => {
    // A dialog saves long after the render that opened it.
    const { editing: latest } = useWorkbench.getState()
    const now = latest?.id === id ? latest.experiment : experiment
    const changed = makeChange({ experiment: now, place })

    change(changesTo(now, changed.experiment))
    useEditedColumn.setState({ place: changed.place })
  }

  return { ...editing, place, variant, agent, isReadOnly, edit }
}

/** Names a setting for its editor. Columns that share it share the name, and so does the column that typing will add. */
export function idOfSetting(edited: Edited, key: string): string {
  const target = editable(edited, [key])
  const [first] = sharingColumns(target.experiment, variantAt(target), key)
  const place = variantsOf(target.experiment).findIndex(({ name }) => name === first?.name)

  return `${edited.id} ${key} ${place}`
}
