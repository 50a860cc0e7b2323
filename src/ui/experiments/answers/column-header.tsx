import { Lightbulb } from 'lucide-react'
import type { ReactNode } from 'react'
import {
  describeDifference,
  describeSimulated,
  describeUnrated,
  percent,
} from '../../../experiments/results/wording'
import { variantsOf, versionOf } from '../../../experiments/versions'
import { hasDefaultName, nameOfModel } from '../../../experiments/workbench/columns'
import type { ColumnSummary } from '../../../experiments/workbench/grid-summary'
import type { Variant } from '../../../formats/experiment-file'
import { Button } from '../../base/controls/button'
import { Dialog } from '../../base/controls/dialog'
import { Form } from '../../base/controls/form'
import { MenuButton, MoreMenu } from '../../base/controls/menu'
import { closeDialog, showDialog } from '../../base/stores/screen'
import { mayDiscard } from '../../base/stores/unsaved'
import { useShownTabs } from '../shown-tabs'
import { useSummary } from '../use-asked'
import { type Editing, useEditedColumn, useIsReadOnly } from '../use-experiment'
import {
  duplicateColumn,
  makeBaseline,
  removeColumn,
  renameColumn,
  setModel,
  setVersion,
} from './column-changes'
import { useColumnModels } from './use-column-models'

interface HeaderProps {
  readonly editing: Editing
  readonly name: string
  readonly place: number
}

export function ColumnHeader({ editing, name, place }: HeaderProps): ReactNode {
  const { experiment } = editing
  const variants = variantsOf(experiment)
  const variant = variants[place]
  const columns = useSummary(({ summary }) => summary?.columns)
  const column = columns?.find((other) => other.name === name)

  const isEdited = useEditedColumn((edited) => edited.place === place) && variants.length > 1
  const isBaseline = place === 0 && (variants.length > 1 || experiment.ablate !== undefined)

  return (
    <th scope="col" aria-current={isEdited || undefined}>
      {!(variant && hasDefaultName(experiment, variant)) && (
        <p className="clip" title={name}>
          {name}
        </p>
      )}
      {variant && <Choices editing={editing} variant={variant} place={place} />}
      {column && <Figures column={column} />}
      <p className="column-notes muted">
        {[
          isBaseline && 'Baseline',
          isEdited && 'In the editor',
          ...(column ? describeUnrated({ ...column, unscored: 0 }) : []),
          ...(column ? describeSimulated(column) : []),
        ]
          .filter(Boolean)
          .join(' · ')}
      </p>
      {variant && column && column.passes < column.runs && (
        <Button look="quiet" icon={Lightbulb} onClick={() => showSuggestions(name)}>
          Suggest a fix
        </Button>
      )}
    </th>
  )
}

function Figures({ column }: { readonly column: ColumnSummary }): ReactNode {
  const { passes, runs, difference, verdict } = column
  if (runs === 0) return null

  return (
    <>
      <div className="row column-rate">
        <span className="track" aria-hidden>
          <i style={{ width: percent(passes / runs) }} />
        </span>
        {percent(passes / runs)}{' '}
        <small className="muted">
          {passes}/{runs}
        </small>
      </div>
      {difference && (
        <p className="column-notes" title={describeDifference(difference)}>
          <b data-verdict={difference.verdict}>{verdict}</b>
          {['better', 'worse'].includes(difference.verdict) && ` ${describeDifference(difference)}`}
        </p>
      )}
    </>
  )
}

interface ChoicesProps extends Omit<HeaderProps, 'name'> {
  readonly variant: Variant
}

function Choices({ editing: { id, experiment }, variant, place }: ChoicesProps): ReactNode {
  const { name } = variant
  const disabled = useIsReadOnly()
  const models = useColumnModels(experiment, variant, (model) => setModel(name, model))

  const number = variant.version ?? versionOf(experiment, variant)?.number
  const version = number ? `v${number}` : experiment.versions?.length ? 'Edited' : 'Draft'
  const model = nameOfModel(experiment, variant)

  const versions = [
    {
      label: 'Follow the editor',
      hint: 'Runs the prompt as you change it',
      disabled: variant.version === undefined,
      run: () => setVersion(name, undefined),
    },
    ...(experiment.versions ?? []).toReversed().map(({ number }) => ({
      label: `Keep to v${number}`,
      disabled: variant.version === number,
      run: () => setVersion(name, number),
    })),
  ]
  const actions = [
    { label: 'Edit this column', run: () => editColumn(place) },
    { label: 'Make it the baseline', disabled: place === 0, run: () => makeBaseline(name) },
    { label: 'Rename', run: () => showDialog(<RenameDialog name={name} />) },
    { label: 'Duplicate', run: () => duplicateColumn(name) },
    {
      label: 'Remove',
      disabled: experiment.variants.length < 2,
      run: () => removeColumn(id, name),
    },
  ]

  return (
    <div className="row column-choices">
      <MenuButton
        items={versions}
        look="quiet"
        aria-label={`Version: ${version}`}
        {...{ disabled }}
      >
        <b>{version}</b>
      </MenuButton>
      <MenuButton
        items={models}
        look="quiet"
        className="column-model"
        aria-label={`Model: ${model}`}
        title={model}
        disabled={disabled}
      >
        <span className="clip">{model}</span>
      </MenuButton>
      <MoreMenu items={actions} label={`Column ${name}`} className="icon push" {...{ disabled }} />
    </div>
  )
}

function showSuggestions(columnToFix: string): void {
  useShownTabs.setState({ tab: 'Suggestions', columnToFix })
}

function editColumn(place: number): void {
  if (!mayDiscard('panel')) return

  useEditedColumn.setState({ place })
  useShownTabs.setState({ side: 'Setup' })
}

function RenameDialog({ name }: { readonly name: string }): ReactNode {
  const rename = (fields: FormData): void => {
    renameColumn(name, String(fields.get('name')))
    closeDialog()
  }

  return (
    <Dialog title="Rename the column" description="Scores and exports go by this name.">
      <Form onSubmit={rename}>
        <input aria-label="Name of the column" name="name" autoComplete="off" defaultValue={name} />
        <Button type="submit" look="primary">
          Rename
        </Button>
      </Form>
    </Dialog>
  )
}
