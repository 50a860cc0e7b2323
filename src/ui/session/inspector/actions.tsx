import { Crosshair, GitFork } from 'lucide-react'
import type { ReactNode } from 'react'
import { IconButton } from '../../base/controls/button'
import { moveCursor } from '../../base/stores/cursor'
import { fork } from '../../base/stores/debugging'
import { attempt } from '../../base/stores/notices'

interface ActionsProps {
  /** The stop to move the cursor to, or to fork at. */
  readonly stop: number | undefined
  readonly children?: ReactNode
}

export function Actions({ stop, children }: ActionsProps): ReactNode {
  return (
    <div className="row wrap">
      {children}
      {stop !== undefined && (
        <>
          <IconButton
            look="plain"
            icon={GitFork}
            label="Fork here"
            onClick={() => attempt(fork({ at: stop }))}
          />
          <IconButton
            look="plain"
            icon={Crosshair}
            label="Move the cursor here"
            onClick={() => moveCursor(stop)}
          />
        </>
      )}
    </div>
  )
}
