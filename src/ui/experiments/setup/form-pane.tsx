import type { ReactNode } from 'react'
import type { Edited } from './use-edited'

interface PaneProps {
  readonly edited: Edited
  readonly children: ReactNode
}

/** A tab's fields. A tab of the browser that only follows the experiment can scroll them, and no more. */
export function FormPane({ edited, children }: PaneProps): ReactNode {
  return (
    <div className="scroller" tabIndex={edited.isReadOnly ? 0 : undefined}>
      <div className="stack padded" inert={edited.isReadOnly}>
        {children}
      </div>
    </div>
  )
}
