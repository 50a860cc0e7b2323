import type { ReactNode } from 'react'
import { variantsOf } from '../../../experiments/versions'
import { awaitsEdit } from '../../../experiments/workbench/awaits-edit'
import {
  isOwn,
  madeOwn,
  madeShared,
  sharingColumns,
} from '../../../experiments/workbench/column-settings'
import type { Experiment, Variant } from '../../../formats/experiment-file'
import { MenuButton, type MenuItem, MoreMenu } from '../../base/controls/menu'
import { useEditedColumn } from '../use-experiment'
import type { Edited } from './use-edited'

interface LineProps {
  readonly edited: Edited
  readonly actions?: readonly MenuItem[]
  readonly children: string
}

/** Says which column is shown, where there are several, and what an edit does. */
export function ColumnLine({ edited, actions = [], children }: LineProps): ReactNode {
  const variants = variantsOf(edited.experiment)
  if (variants.length === 1 && edited.variant.version === undefined) return null

  const items = variants.map(({ name }, place) => ({
    label: name,
    run: () => useEditedColumn.setState({ place }),
  }))

  return (
    <div className="row column-line">
      <MenuButton look="quiet" items={items} aria-label={`Column: ${edited.variant.name}`}>
        <span className="clip">{edited.variant.name}</span>
      </MenuButton>
      <small className="muted grow">{children}</small>
      {actions.length > 0 && !edited.isReadOnly && (
        <MoreMenu items={actions} label="Which columns an edit changes" />
      )}
    </div>
  )
}

interface ScopeProps {
  readonly edited: Edited
  /** A key of the agent file. */
  readonly setting: string
  /** What the user calls it. */
  readonly noun: string
}

export function ScopeLine({ edited, setting, noun }: ScopeProps): ReactNode {
  const { experiment, variant, edit } = edited

  if (variant.version !== undefined)
    return (
      <ColumnLine edited={edited}>
        {`It keeps to v${variant.version}. An edit goes in a new column.`}
      </ColumnLine>
    )

  const sharing = sharingColumns(experiment, variant, setting)
  const action = isOwn(variant, setting)
    ? {
        label: `Use the shared ${noun}`,
        hint: 'What it has now is kept as a version',
        run: () => edit((column) => madeShared(column, setting)),
      }
    : {
        label: `Give this column its own ${noun}`,
        run: () => edit((column) => madeOwn(column, setting)),
      }

  return (
    <ColumnLine edited={edited} actions={[action]}>
      {wordsForReach(experiment, variant, sharing)}
    </ColumnLine>
  )
}

export function wordsForReach(
  experiment: Experiment,
  edited: Variant,
  sharing: readonly Variant[],
): string {
  if (awaitsEdit(experiment)) return 'Make your edit here, and then run.'

  const others = sharing.filter(({ name }) => name !== edited.name).map(({ name }) => name)

  if (others.length === 0) return 'An edit changes only this column.'
  if (sharing.length === variantsOf(experiment).length) return 'An edit changes every column.'
  return `An edit changes this column and ${others.join(', ')}.`
}
