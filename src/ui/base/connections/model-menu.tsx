import { ChevronDown } from 'lucide-react'
import type { ReactNode } from 'react'
import type { AgentFile } from '../../../formats/agent-file'
import { onConnection } from '../../../providers/model'
import { demoModel, describeModel, wireFormatOf } from '../../../providers/wire-formats'
import { Button } from '../controls/button'
import { Menu, type MenuItem } from '../controls/menu'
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
    <Menu items={items}>
      <Button look="quiet" className="model-menu" title={model.baseUrl}>
        <span className="clip">{describeModel(model)}</span>
        <ChevronDown aria-hidden />
      </Button>
    </Menu>
  )
}
