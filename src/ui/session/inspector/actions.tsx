import { Crosshair, FlaskConical, GitFork } from 'lucide-react'
import type { ReactNode } from 'react'
import { IconButton } from '../../base/controls/button'
import { MoreMenu } from '../../base/controls/menu'
import { moveCursor } from '../../base/stores/cursor'
import { fork } from '../../base/stores/debugging'
import { attempt } from '../../base/stores/notices'
import { workbenchItems } from '../workbench/items'

interface ActionsProps {
  /** The stop to move the cursor to, or to fork at. */
  readonly stop: number | undefined
  /** The step to take to the workbench. */
  readonly step: number | undefined
  readonly children?: ReactNode
}

export function Actions({ stop, step, children }: ActionsProps): ReactNode {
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
      {step !== undefined && (
        <MoreMenu
          look="plain"
          icon={FlaskConical}
          label="Take to the workbench"
          items={workbenchItems(step)}
        />
      )}
    </div>
  )
}
