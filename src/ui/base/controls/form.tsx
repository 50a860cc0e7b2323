import type { ReactNode } from 'react'
import { useProblem } from './problem'

interface FormProps {
  /** What it throws is shown at the foot of the form. */
  readonly onSubmit: (fields: FormData) => unknown
  readonly children: ReactNode
}

export function Form({ onSubmit, children }: FormProps): ReactNode {
  const [problem, guard] = useProblem()

  return (
    <form
      className="stack"
      onSubmit={(event) => {
        event.preventDefault()
        const fields = new FormData(event.currentTarget, event.nativeEvent.submitter)
        void guard(() => onSubmit(fields))
      }}
    >
      {children}
      {problem}
    </form>
  )
}
