import { type ReactNode, useState } from 'react'
import { attempt } from '../stores/notices'
import { Button } from './button'

interface ElsewhereProps {
  /** Resolves once this tab is the owner. */
  readonly onTakeOver: () => Promise<void>
  readonly children: ReactNode
}

/** Says that another tab owns what is on screen. */
export function ElsewhereBanner({ onTakeOver, children }: ElsewhereProps): ReactNode {
  const [isWaiting, setIsWaiting] = useState(false)

  const takeOver = (): void => {
    setIsWaiting(true)
    attempt(onTakeOver().finally(() => setIsWaiting(false)))
  }

  return (
    <div className="banner wordy" role="alert">
      <span>{isWaiting ? 'Waiting for the other tab to stop and store its work…' : children}</span>
      <Button look="quiet" disabled={isWaiting} onClick={takeOver}>
        Take over
      </Button>
    </div>
  )
}
