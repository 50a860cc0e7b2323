import type { ReactNode } from 'react'
import { Button } from '../../../base/controls/button'
import { useSession } from '../../../base/stores/session'
import { openFind } from './finding'

export function FindButton(): ReactNode {
  const isEmpty = useSession(({ view }) => view.trace.head.turns === 0)
  if (isEmpty) return null

  return (
    <div className="find-button">
      <Button look="quiet" title="Find in the conversation (Ctrl+F)" onClick={openFind}>
        Find
      </Button>
    </div>
  )
}
