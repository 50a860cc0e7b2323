import { type ReactNode, useState } from 'react'
import { messageOf } from '../../../lib/errors'

type Guard = (work: () => unknown) => Promise<void>

/** Runs work for a form, and gives what went wrong to show beside it. */
export function useProblem(): [problem: ReactNode, guard: Guard] {
  const [text, setText] = useState<string>()

  const guard: Guard = async (work) => {
    try {
      await work()
      setText(undefined)
    } catch (error) {
      setText(messageOf(error))
    }
  }
  return [text && <Problem key="problem">{text}</Problem>, guard]
}

export function Problem({ children }: { readonly children: ReactNode }): ReactNode {
  return (
    <p className="problem" role="alert">
      {children}
    </p>
  )
}
