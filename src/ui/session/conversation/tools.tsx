import './find-button.css'
import type { ReactNode } from 'react'
import { Button } from '../../../base/controls/button'
import { useSession } from '../../../base/stores/session'
import { openFind } from './finding'

interface WithFindButtonProps {
  /** The conversation's tab is the one on show. */
  readonly isShown: boolean
  readonly children: ReactNode
}

/** Puts Find at the end of a row of tabs, which may itself hold nothing but tabs. */
export function WithFindButton({ isShown, children }: WithFindButtonProps): ReactNode {
  const hasBegun = useSession(({ view }) => view.trace.head.turns > 0)

  return (
    <div className="panel with-find">
      {children}
      <div className="panel-header">
        {isShown && hasBegun && (
          <Button look="quiet" title="Find in the conversation (Ctrl+F)" onClick={openFind}>
            Find
          </Button>
        )}
      </div>
    </div>
  )
}
