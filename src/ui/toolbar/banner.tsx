import { History } from 'lucide-react'
import type { ReactNode } from 'react'
import { describeStop } from '../../debugger/stops'
import { Button } from '../controls/button'
import { isPast, moveCursor, stopBy } from '../stores/cursor'
import { useSession, useView } from '../stores/session'

/** Says so when what is on screen is not the live, stored session. */
export function Banner(): ReactNode {
  const view = useView()
  const saving = useSession((store) => store.saving)

  if (saving.kind === 'failed') {
    return (
      <p className="banner" role="alert" data-tone="error">
        The browser could not store this session ({saving.message}). Export it now, or delete other
        sessions.
      </p>
    )
  }

  if (saving.kind === 'elsewhere') {
    return (
      <p className="banner" role="alert">
        Another tab has this session open. This tab takes over when that one leaves it. You can fork
        it now.
      </p>
    )
  }

  if (!isPast(view)) return null
  const stop = stopBy(view.trace, view.at)

  return (
    <div className="banner past">
      <History aria-hidden />
      <span className="clip">
        Looking at the past: <b>{stop ? describeStop(stop) : 'the start'}</b>. Going on or editing
        from here makes a fork.
      </span>
      <Button look="quiet" onClick={() => moveCursor(Infinity)}>
        Back to now
      </Button>
    </div>
  )
}
