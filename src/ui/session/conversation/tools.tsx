import './tools.css'
import { ChevronsDownUp } from 'lucide-react'
import type { ReactNode } from 'react'
import { Button, IconButton } from '../../base/controls/button'
import { useSession } from '../../base/stores/session'
import { openFind } from './find/finding'
import { closeAll } from './opened'

interface ToolsProps {
  /** The conversation's tab is the one on show. */
  readonly isShown: boolean
  readonly children: ReactNode
}

/** Puts the conversation's buttons at the end of a row of tabs, which may itself hold nothing but tabs. */
export function WithConversationTools({ isShown, children }: ToolsProps): ReactNode {
  const hasBegun = useSession(({ view }) => view.trace.head.turns > 0)
  const hasTools = isShown && hasBegun

  return (
    <div className="panel with-tools" data-has-tools={hasTools}>
      {children}
      {hasTools && (
        <div className="panel-header">
          <IconButton icon={ChevronsDownUp} label="Fold everything" onClick={closeAll} />
          <Button look="quiet" title="Find in the conversation (Ctrl+F)" onClick={openFind}>
            Find
          </Button>
        </div>
      )}
    </div>
  )
}
