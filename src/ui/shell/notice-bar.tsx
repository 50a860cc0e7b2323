import { X } from 'lucide-react'
import type { ReactNode } from 'react'
import { Button, IconButton } from '../base/controls/button'
import { attempt, dismiss, useNotice } from '../base/stores/notices'

export function NoticeBar(): ReactNode {
  const notice = useNotice((store) => store.notice)
  if (!notice) return null

  const { text, tone, undo } = notice
  const undoNow = async (): Promise<void> => {
    dismiss(notice)
    await undo?.()
  }

  return (
    <div className="popup notice" role="alert" data-tone={tone}>
      <p>{text}</p>
      {undo && <Button onClick={() => attempt(undoNow())}>Undo</Button>}
      <IconButton icon={X} label="Dismiss" onClick={() => dismiss(notice)} />
    </div>
  )
}
