import { type KeyboardEvent, type ReactNode, type SubmitEvent, useRef } from 'react'
import { useProblem } from './problem'

interface FormProps {
  /** What it throws is shown at the foot of the form. It is not called again until it has ended. */
  readonly onSubmit: (fields: FormData) => unknown
  readonly children: ReactNode
}

export function Form({ onSubmit, children }: FormProps): ReactNode {
  const [problem, guard] = useProblem()
  const isBusy = useRef(false)

  const submit = async (event: SubmitEvent<HTMLFormElement>): Promise<void> => {
    event.preventDefault()
    if (isBusy.current) return

    const fields = new FormData(event.currentTarget, event.nativeEvent.submitter)
    isBusy.current = true
    await guard(() => onSubmit(fields))
    isBusy.current = false
  }

  return (
    <form className="stack" onSubmit={submit}>
      {children}
      {problem}
    </form>
  )
}

export function submitOnCtrlEnter(event: KeyboardEvent<HTMLTextAreaElement>): void {
  const { key, ctrlKey, metaKey, currentTarget } = event
  if (key === 'Enter' && (ctrlKey || metaKey)) currentTarget.form?.requestSubmit()
}
