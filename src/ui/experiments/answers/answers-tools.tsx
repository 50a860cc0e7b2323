import { Plus } from 'lucide-react'
import { type ReactNode, useMemo } from 'react'
import { variantsOf } from '../../../experiments/versions'
import type { Filter } from '../../../experiments/workbench/answers'
import { nameOfModel } from '../../../experiments/workbench/columns'
import { tagsOf } from '../../../formats/case'
import { ConnectionDialog } from '../../base/connections/lazy'
import { listUnknownModels } from '../../base/connections/list-models'
import { Select } from '../../base/controls/fields'
import { MenuButton, type MenuItem } from '../../base/controls/menu'
import { showDialog } from '../../base/stores/screen'
import { useRemark } from '../running'
import { type Editing, useEditedColumn, useIsReadOnly } from '../use-experiment'
import { addModel, addVersion } from './column-changes'
import { usePlace } from './place'
import { useColumnModels } from './use-column-models'

/** Each of a provider's models is one click away. The menu scrolls, and typing goes to a name. */
const MAX_MODELS = 500
/** The version menu has the earlier ones. */
const MAX_VERSIONS = 5

const FILTERS = new Map<Filter, string>([
  ['all', 'All cases'],
  ['differ', 'Where they differ'],
  ['failing', 'Failing'],
  ['worse', 'Got worse'],
])

export function FilterSelect({ experiment: { cases } }: Editing): ReactNode {
  const filter = usePlace((place) => place.filter)
  const tags = useMemo(() => (typeof cases === 'string' ? [] : cases.flatMap(tagsOf)), [cases])
  if (cases.length < 2 && filter === 'all') return null

  const byTag = [...new Set(tags)].sort().map((tag): Filter => `tag:${tag}`)

  return (
    <Select<Filter>
      label="Show"
      options={[...new Set([...FILTERS.keys(), ...byTag, filter])]}
      nameOf={(option) => FILTERS.get(option) ?? option.replace('tag:', 'Tag: ')}
      value={filter}
      onChange={(chosen) => usePlace.setState({ filter: chosen })}
    />
  )
}

/** The menu stays open for the next model, until the user runs them. */
export function AddColumn({ experiment }: Editing): ReactNode {
  const variants = variantsOf(experiment)
  const edited = variants[useEditedColumn(({ place }) => place)]
  const presses = useRemark((store) => store.presses)
  const shown = new Set(variants.map((variant) => nameOfModel(experiment, variant)))

  const choices = useColumnModels(experiment, edited, addModel, MAX_MODELS)
  // Picking a model would move it up its connection's list, from under the pointer.
  const models = choices
    .filter(({ hint }) => hint !== undefined)
    .toSorted((a, b) => `${a.hint} ${a.label}`.localeCompare(`${b.hint} ${b.label}`))
    .map((item): MenuItem => ({ ...item, staysOpen: true, isChecked: shown.has(item.label) }))

  const versions = (experiment.versions ?? [])
    .slice(-MAX_VERSIONS)
    .toReversed()
    .map(({ number }) => ({
      label: `v${number}`,
      heading: 'A version of the prompt',
      run: () => addVersion(number),
    }))
  const connect = { label: 'Connect a model…', run: () => showDialog(<ConnectionDialog />) }
  const others = choices.filter(({ hint }) => hint === undefined)
  const onModels = [...models, ...others, ...(experiment.command ? [] : [connect])].map((item) => ({
    ...item,
    heading: 'This prompt on a model',
  }))

  return (
    <MenuButton
      key={presses}
      items={[...versions, ...onModels]}
      look="quiet"
      className="add-column"
      icon={Plus}
      aria-label="Add a column"
      disabled={useIsReadOnly()}
      onFocus={listUnknownModels}
      onPointerDown={listUnknownModels}
    >
      Column
    </MenuButton>
  )
}
