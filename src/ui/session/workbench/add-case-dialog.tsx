import { type ReactNode, useRef } from 'react'
import { Card } from '../../base/controls/card'
import { Dialog } from '../../base/controls/dialog'
import { useProblem } from '../../base/controls/problem'
import { UNNAMED, useExperimentList } from '../../base/stores/experiment-list'
import { closeDialog } from '../../base/stores/screen'
import { addAsCase, addToNew, type Taken } from './take-step'

function describe({ step, assert }: Taken): string {
  if (assert) return "The conversation up to that turn's message, with what should have happened,"
  return `The conversation up to ${step === undefined ? 'your last message' : `step ${step}`}`
}

export function AddCaseDialog(taken: Taken): ReactNode {
  const experiments = useExperimentList() ?? []
  const [problem, guard] = useProblem()
  const isBusy = useRef(false)

  const choose = async (add: () => Promise<void>): Promise<void> => {
    if (isBusy.current) return

    isBusy.current = true
    await guard(() => add().then(closeDialog))
    isBusy.current = false
  }

  return (
    <Dialog
      title="Add as a case"
      description={`${describe(taken)} becomes a case of the experiment that you choose.`}
    >
      {problem}
      <Card
        title="New experiment"
        text="With this session's prompt, tools and model"
        onClick={() => choose(() => addToNew(taken))}
      />
      {experiments.map(({ id, name, addedAt }) => (
        <Card
          key={id}
          title={name || UNNAMED}
          text={new Date(addedAt).toLocaleString()}
          onClick={() => choose(() => addAsCase(taken, id, name || UNNAMED))}
        />
      ))}
    </Dialog>
  )
}
