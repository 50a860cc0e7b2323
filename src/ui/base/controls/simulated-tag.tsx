import type { ReactNode } from 'react'

/** Marks a tool result that a model made up, or with `amount` something that holds so many. */
export function SimulatedTag({ amount }: { readonly amount?: number }): ReactNode {
  if (amount === 0) return null

  return (
    <span className="tag simulated" title="Made up by a model. The tool did not run.">
      {amount === undefined ? 'simulated' : `${amount} simulated`}
    </span>
  )
}
