import { X } from 'lucide-react'
import { type ReactNode, useEffect, useState } from 'react'
import {
  attempt,
  dismiss,
  keepNoticesInDialog,
  type ShownNotice,
  useNotices,
} from '../stores/notices'
import { Button, IconButton } from './button'

const SHOWN_MS = 10_000

interface NoticesProps {
  readonly inDialog?: boolean
  /** Shown below them. */
  readonly children?: ReactNode
}

/** The notices of the page, or of the open dialog. The oldest is on top, so its end moves no other. */
export function Notices({ inDialog = false, children }: NoticesProps): ReactNode {
  const notices = useNotices((store) => store.notices)

  useEffect(() => (inDialog ? keepNoticesInDialog() : undefined), [inDialog])

  return (
    <div className="notices">
      {notices
        .filter(({ isInDialog }) => isInDialog === inDialog)
        .map((notice) => (
          <NoticeBar key={notice.id} {...notice} />
        ))}
      {children}
    </div>
  )
}

/** An error does not go by itself, and nor does a notice that the user is about to press. */
function NoticeBar({ id, text, tone, undo, action }: ShownNotice): ReactNode {
  const [isHeld, setHeld] = useState(false)

  useEffect(() => {
    if (isHeld || tone === 'error') return

    const timer = setTimeout(() => dismiss(id), SHOWN_MS)
    return () => clearTimeout(timer)
  }, [id, tone, isHeld])

  const choose = async (work: () => void | Promise<void>): Promise<void> => {
    dismiss(id)
    await work()
  }

  return (
    <div
      className="popup notice"
      role="alert"
      data-tone={tone}
      onPointerEnter={() => setHeld(true)}
      onPointerLeave={() => setHeld(false)}
      onFocus={() => setHeld(true)}
      onBlur={() => setHeld(false)}
    >
      <p>{text}</p>
      {action && <Button onClick={() => attempt(choose(action.run))}>{action.label}</Button>}
      {undo && <Button onClick={() => attempt(choose(undo))}>Undo</Button>}
      <IconButton icon={X} label="Dismiss" onClick={() => dismiss(id)} />
    </div>
  )
}
