import { ChevronDown } from 'lucide-react'
import type { ReactNode } from 'react'
import type { AgentFile } from '../../formats/agent-file'
import { demoModel, describeModel } from '../../providers/wire-formats'
import { Button } from '../controls/button'
import { Menu, type MenuItem } from '../controls/menu'
import { type Connection, isSameConnection, useConnections } from '../stores/connections'
import { changeAgent } from '../stores/debugging'
import { attempt } from '../stores/notices'
import { useView } from '../stores/session'
import { agentOf } from '../stores/sessions'

type Model = AgentFile['model']

/** Parameters carry over from a real model. Its price and context window do not. */
export function onConnection(current: Model, connection: Connection): Model {
  if (isSameConnection(current, connection)) return current
  return { api: 'openai-chat', ...connection, params: current.api === 'demo' ? {} : current.params }
}

/** A menu item for the demo model and for each connection. */
export function useModelItems(current: Model, choose: (model: Model) => Promise<void>): MenuItem[] {
  const connections = useConnections((store) => store.connections)
  const models: Model[] = [
    current.api === 'demo' ? current : demoModel,
    ...connections.map((connection) => onConnection(current, connection)),
  ]

  return models.map((model) => ({
    label: describeModel(model),
    hint: model.baseUrl ?? 'Knows only the examples',
    run: () => attempt(choose(model)),
  }))
}

export function ModelMenu(): ReactNode {
  const { model } = agentOf(useView().state)
  const items = useModelItems(model, (chosen) => changeAgent({ model: chosen }))

  return (
    <Menu items={items}>
      <Button look="quiet" className="model-menu" title={model.baseUrl}>
        <span className="clip">{describeModel(model)}</span>
        <ChevronDown aria-hidden />
      </Button>
    </Menu>
  )
}
