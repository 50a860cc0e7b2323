import type { ReactNode } from 'react'
import { layOver, replacing } from '../../../experiments/overlay'
import { recordedIn, sharedIn } from '../../../experiments/workbench/column-settings'
import { agentSchema } from '../../../formats/agent-file'
import { fieldsOf } from '../../../lib/json'
import { demoModel, describeModel } from '../../../providers/apis'
import { withOwnQuirks } from '../../../providers/model'
import { AssertionList } from '../../base/assertions/assertion-list'
import { ModelRow, useModelItems } from '../../base/connections/model-menu'
import { LiveNumber } from '../live-field'
import { changeLater, type Editing } from '../use-experiment'
import { useKnownTools } from '../use-known-tools'
import { FormPane } from './form-pane'
import type { Edited } from './use-edited'

export function AssertionsTab({ edited }: { readonly edited: Edited }): ReactNode {
  const { id, experiment, change } = edited
  const tools = useKnownTools()

  return (
    <FormPane edited={edited}>
      <small className="muted">
        {experiment.assert.length > 0
          ? 'Every case must meet these, and any of its own.'
          : 'With no assertion here or in its case, a run is not scored.'}
      </small>
      <AssertionList
        owner={id}
        tools={tools}
        assertions={experiment.assert}
        onChange={(assert) => change({ assert })}
        changeLater={(changed) => changeLater(id, (now) => ({ assert: changed(now.assert) }))}
      />
      <div className="stack setup-section">
        <Judge {...edited} />
        <div className="stack options numbers">
          <LiveNumber
            label="Share that a case must pass"
            value={experiment.minPassRate}
            onChange={(minPassRate) => change({ minPassRate })}
          />
        </div>
      </div>
    </FormPane>
  )
}

function Judge({ experiment, change }: Editing): ReactNode {
  // What `agent` says of a command's model is a change to its requests, and names no server.
  const under = {
    model: (experiment.command ? recordedIn(experiment) : sharedIn(experiment)).model,
  }
  const laid = layOver(under, experiment.judge && { model: experiment.judge })
  const model = agentSchema.safeParse(laid).data?.model ?? demoModel

  const items = useModelItems(model, async (chosen) =>
    change({ judge: fieldsOf(replacing(under, { model: withOwnQuirks(chosen) }).model) }),
  )

  return (
    <div className="field">
      <ModelRow label="Judge" chosen={describeModel(model)} items={items} />
      <small className="muted">The model that grades a rubric, and plays a simulated user.</small>
    </div>
  )
}
