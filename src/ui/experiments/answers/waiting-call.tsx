import type { ComponentProps, ReactNode } from 'react'
import { type TypedResult, withMock } from '../../../formats/mocks'
import { CallResultForm } from '../../base/tools/call-result-form'
import { currentEditing, run } from '../running'

type WaitingProps = Omit<ComponentProps<typeof CallResultForm>, 'onGive'>

/** Asks for a call's result. It becomes one of the experiment's mocks, so it is asked for only once. */
export function WaitingCall(props: WaitingProps): ReactNode {
  const give = (result: TypedResult): void => {
    const editing = currentEditing()
    editing?.change({ mocks: withMock(editing.experiment.mocks, props.call, result) })
    run('waiting')
  }

  return <CallResultForm {...props} onGive={give} />
}
