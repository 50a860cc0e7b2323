import { type ReactNode, useEffect, useEffectEvent } from 'react'
import { choiceOn } from '../../../formats/connections/choices'
import { type Connection, serves } from '../../../formats/connections/saved'
import { isSameModel, type Model } from '../../../log/request'
import { demoModel, describeModel } from '../../../providers/apis'
import { type ModelChoice, onConnection } from '../../../providers/model'
import { earlierModels } from '../../../trace/models'
import { MenuButton, type MenuItem } from '../controls/menu'
import { changeConnection, useConnectionOf, useConnections } from '../stores/connections'
import { changeAgent } from '../stores/debugging'
import { attempt } from '../stores/notices'
import { showDialog } from '../stores/screen'
import { useView } from '../stores/session'
import { agentOf } from '../stores/sessions'
import { AllModelsDialog, ConnectionDialog } from './lazy'

/** A server's longer list is left to All models, which can search it. */
const MAX_LISTED = 8

/** A menu item for each model at hand, and one that finds any other. `earlier` are a session's models so far. */
export function useChoiceItems(
  choose: (choice: ModelChoice) => unknown,
  earlier: readonly Model[] = [],
  mostListed = MAX_LISTED,
): MenuItem[] {
  const saved = useConnections()
  const { connections } = saved

  const pick = async (connection: Connection, id: string): Promise<void> => {
    if (!connection.used.includes(id))
      changeConnection(connection, { used: [...connection.used, id] })
    await choose(choiceOn(connection, id, saved, earlier))
  }

  const offered = connections.flatMap((connection) => {
    const { name, used, listed } = connection
    const inSession = earlier.filter((model) => serves(connection, model)).map(({ id }) => id)
    const ids = new Set([...used, ...inSession, ...(listed.length > mostListed ? [] : listed)])

    return [...ids].map((id) => ({
      label: id,
      hint: name,
      run: () => attempt(pick(connection, id)),
    }))
  })

  // A model that came with a file has no connection, and must not be lost by a switch.
  const unconnected = earlier
    .filter((model) => model.baseUrl && !connections.some((other) => serves(other, model)))
    .filter((model, _, all) => all.findLast((other) => isSameModel(other, model)) === model)
    .map((model) => ({
      label: model.id,
      hint: `${model.baseUrl}, used here before`,
      run: () => attempt(Promise.resolve(choose(model))),
    }))

  const all = { label: 'All models…', run: () => showDialog(<AllModelsDialog onPick={pick} />) }
  return [...offered, ...unconnected, ...(connections.length > 0 ? [all] : [])]
}

/** Hears of each connection that the user adds while the component is shown. */
export function useAddedConnection(take: (choice: ModelChoice) => unknown): void {
  const onAdded = useEffectEvent(take)

  useEffect(
    () =>
      useConnections.subscribe(({ added }, old) => added && added !== old.added && onAdded(added)),
    [],
  )
}

/** As `useChoiceItems`, with the demo model, and giving the whole model that takes the place of `current`. */
export function useModelItems(
  current: Model,
  choose: (model: Model) => Promise<void>,
  earlier?: readonly Model[],
): MenuItem[] {
  const items = useChoiceItems((choice) => choose(onConnection(current, choice)), earlier)
  const { schema, toolChoice } = current
  const demo = current.api === 'demo' ? current : { ...demoModel, schema, toolChoice }

  return [
    {
      label: describeModel(demo),
      hint: 'Knows only the examples',
      run: () => attempt(choose(demo)),
    },
    ...items,
  ]
}

/** For the session on screen, whose models come back as they were left. */
export function useSessionModelItems(
  current: Model,
  choose: (model: Model) => Promise<void>,
): MenuItem[] {
  return useModelItems(current, choose, earlierModels(useView().trace))
}

export function ModelMenu(): ReactNode {
  const { model } = agentOf(useView().state)
  const connection = useConnectionOf(model)
  const items = useSessionModelItems(model, (chosen) => changeAgent({ model: chosen }))
  const edit = connection && {
    label: 'Edit connection',
    hint: connection.name,
    run: () => showDialog(<ConnectionDialog edited={connection} />),
  }

  return (
    <MenuButton
      items={edit ? [...items, edit] : items}
      look="quiet"
      className="model-menu"
      title={[connection?.name, model.baseUrl].filter(Boolean).join(' · ') || undefined}
    >
      <span className="clip">{describeModel(model)}</span>
    </MenuButton>
  )
}

interface ModelRowProps {
  readonly label: string
  /** The name of the model that is chosen. */
  readonly chosen: string
  readonly items: readonly MenuItem[]
}

export function ModelRow({ label, chosen, items }: ModelRowProps): ReactNode {
  return (
    <div className="heading">
      <span>{label}</span>
      <MenuButton items={items} aria-label={`${label}: ${chosen}`}>
        <span className="clip">{chosen}</span>
      </MenuButton>
    </div>
  )
}
