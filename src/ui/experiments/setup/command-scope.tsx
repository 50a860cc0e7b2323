import type { ReactNode } from 'react'
import { create } from 'zustand'
import {
  editable,
  sharingReplace,
  variantAt,
  withSharedReplace,
  withVariant,
} from '../../../experiments/workbench/column-settings'
import type { RecordedText, Replacement } from '../../../formats/experiment-file'
import { ColumnLine, ScopeLine, wordsForReach } from './scope-line'
import type { Edited } from './use-edited'

/** The column that is to be edited alone. Once its prompts differ from the others', that goes without saying. */
const useLoneColumn = create<{ key?: string | undefined }>(() => ({}))

function keyOf({ id, variant }: Edited): string {
  return `${id} ${variant.name}`
}

/** A column that keeps to a version gets a new one beside it. An empty list is left out, so that the answers with no edit are found again. */
export function changeReplacements(
  edited: Edited,
  change: (replace: Replacement[], recorded: RecordedText[]) => Replacement[] | undefined,
): void {
  const isAlone = useLoneColumn.getState().key === keyOf(edited)

  edited.edit((shown) => {
    const column = editable(shown)
    const list = change(variantAt(column).replace ?? [], column.experiment.recorded ?? [])
    const replace = list?.length ? list : undefined

    return isAlone || column !== shown
      ? withVariant(column, { replace })
      : withSharedReplace(column, replace)
  })
}

/** Says which of a command's columns an edit changes. */
export function CommandScope({ edited }: { readonly edited: Edited }): ReactNode {
  const { experiment, variant } = edited
  const isAlone = useLoneColumn(({ key }) => key === keyOf(edited))
  if (variant.version !== undefined)
    return <ScopeLine edited={edited} setting="system" noun="prompt" />

  const sharing = sharingReplace(edited)
  const toggle = {
    label: isAlone ? 'Edit it on every model' : 'Edit only this column',
    run: () => useLoneColumn.setState({ key: isAlone ? undefined : keyOf(edited) }),
  }

  return (
    <ColumnLine edited={edited} actions={sharing.length > 1 ? [toggle] : []}>
      {wordsForReach(experiment, variant, isAlone ? [variant] : sharing)}
    </ColumnLine>
  )
}
