import { ScanSearch } from 'lucide-react'
import { memo, type ReactNode } from 'react'
import { isSkipped } from '../../../trace/calls'
import type { SessionAt } from '../../../trace/session-at'
import { contentAt, type Span } from '../../../trace/span'
import { IconButton } from '../../base/controls/button'
import { CopyButton } from '../../base/controls/copy-button'
import { inspect } from '../../base/stores/shown-session'
import { NoteButton } from '../notes/note-button'
import { WrongIcon } from '../wrong/mark-wrong'

export interface RowProps<S extends Span = Span> {
  readonly span: S
  /** The shown session, or the sub-agent that the span belongs to. */
  readonly session: SessionAt
}

export const RowActions = memo(function RowActions({
  sessionId,
  span,
  text,
}: {
  readonly sessionId: string
  readonly span: Span
  readonly text: string
}): ReactNode {
  return (
    <span className="row-actions">
      <WrongIcon sessionId={sessionId} span={span} />
      <CopyButton text={text} label="Copy" />
      <NoteButton span={span} isCompact />
      <IconButton icon={ScanSearch} label="Inspect" onClick={() => inspect(sessionId, span)} />
    </span>
  )
})

export function Tags({ span, session }: RowProps): ReactNode {
  const { trace, at } = session
  if (contentAt(span, at)?.deleted) return <span className="tag">deleted</span>
  if (isSkipped(span, at)) return <span className="tag">skipped</span>

  return trace.isEdited(span, at) && <span className="tag">edited</span>
}
