import type { ReactNode } from 'react'
import { agentOn, lacksServer } from '../../experiments/workbench/connect'
import type { ModelChoice } from '../../providers/model'
import { ConnectionDialog } from '../base/connections/lazy'
import { useAddedConnection, useChoiceItems } from '../base/connections/model-menu'
import { Button } from '../base/controls/button'
import { MenuButton } from '../base/controls/menu'
import { showDialog } from '../base/stores/screen'
import { useSummary } from './use-asked'
import { type Editing, useIsReadOnly } from './use-experiment'

/** Offers a real model to an experiment that has none. It takes a connection that is added while it is open. */
export function ModelLine({ experiment, change }: Editing): ReactNode {
  const serverless = useSummary(
    ({ summary }) => summary?.needs.models.find(({ baseUrl }) => !baseUrl)?.api,
  )
  const canConnect = !useIsReadOnly() && !experiment.command && lacksServer(experiment)

  const connect = (choice: ModelChoice): void => change({ agent: agentOn(choice, experiment) })
  const items = useChoiceItems(connect)
  useAddedConnection((added) => canConnect && connect(added))

  if (!serverless || !canConnect) return null

  return (
    <div className="row model-line">
      <p className="grow">
        {serverless === 'demo'
          ? 'This runs on the demo model, which knows only the examples.'
          : 'The model came with a file, and has no server.'}
      </p>
      {items.length > 0 ? (
        <MenuButton items={items}>Use a connection</MenuButton>
      ) : (
        <Button onClick={() => showDialog(<ConnectionDialog />)}>Connect a model</Button>
      )}
    </div>
  )
}
