import type { ReactNode } from 'react'
import type { AgentFile } from '../../../formats/agent-file'
import { onConnection } from '../../../providers/model'
import { demoModel, describeModel, wireFormatOf } from '../../../providers/wire-formats'
import { MenuButton, type MenuItem } from '../controls/menu'
import { useConnections } from '../stores/connections'
import { changeAgent } from '../stores/debugging'
import { attempt } from '../stores/notices'
import { useView } from '../stores/session'
import { agentOf } from '../stores/sessions'

type Model = AgentFile['model']

/** A menu item for the demo model and for each connection. */
export function useModelItems(current: Model, choose: (model: Model) => Promise<void>): MenuItem[] {
  const connections = useConnections((store) => store.connections)
  const models: Model[] = [
    current.api === 'demo' ? current : demoModel,
    ...connections.map((connection) => onConnection(current, connection)),
  ]

  return models.map((model) => ({
    label: describeModel(model),
    hint: model.baseUrl
      ? `${model.baseUrl} · ${wireFormatOf(model.api).name}`
      : 'Knows only the examples',
    run: () => attempt(choose(model)),
  }))
}

export function ModelMenu(): ReactNode {
  const { model } = agentOf(useView().state)
  const items = useModelItems(model, (chosen) => changeAgent({ model: chosen }))

  return (
    <MenuButton items={items} look="quiet" className="model-menu" title={model.baseUrl}>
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
