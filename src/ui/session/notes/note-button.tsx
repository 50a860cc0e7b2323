import { StickyNote } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Span } from '../../../trace/span'
import { Button, IconButton } from '../../base/controls/button'
import { useNote } from './use-note'

interface NoteButtonProps {
  /** Of the shown session, or of one of its sub-agents. */
  readonly span: Span
  /** Only the icon is drawn, as among a row's actions. */
  readonly isCompact?: boolean
}

/** Opens a span's note, to write or to change. */
export function NoteButton({ span, isCompact }: NoteButtonProps): ReactNode {
  const [, edit] = useNote(span)

  if (isCompact) return <IconButton icon={StickyNote} label="Note" onClick={edit} />
  return (
    <Button icon={StickyNote} title="For readers. The model never sees it" onClick={edit}>
      Note
    </Button>
  )
}
