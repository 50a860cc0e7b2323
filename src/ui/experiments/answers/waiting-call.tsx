import type { ComponentProps, ReactNode } from 'react'
import { withSimulation } from '../../../experiments/workbench/column-settings'
import { type TypedResult, withMock } from '../../../formats/mocks'
import { Button } from '../../base/controls/button'
import { CallResultForm } from '../../base/tools/call-result-form'
import { currentEditing, run } from '../running'

type WaitingProps = Omit<ComponentProps<typeof CallResultForm>, 'onGive'>

/** The runs that wait go on from where they stand, and finished ones are kept. */
function simulate(): void {
  const editing = currentEditing()
  editing?.change({ agent: withSimulation(editing.experiment, true) })
  run('waiting')
}

/** Asks for a call's result. It becomes one of the experiment's mocks, so it is asked for only once. */
export function WaitingCall(props: WaitingProps): ReactNode {
  const give = (result: TypedResult): void => {
    const editing = currentEditing()
    editing?.change({ mocks: withMock(editing.experiment.mocks, props.call, result) })
    run('waiting')
  }

  return (
    <CallResultForm {...props} onGive={give}>
      <Button
        title="A model makes up this and every other missing result, at a request each"
        onClick={simulate}
      >
        Simulate missing results
      </Button>
    </CallResultForm>
  )
}
