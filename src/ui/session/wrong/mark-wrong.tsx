import { ThumbsDown } from 'lucide-react'
import { memo, type ReactNode } from 'react'
import { countBefore } from '../../../log/log'
import type { Span } from '../../../trace/span'
import { isMarkable } from '../../../trace/steps'
import { Button, IconButton } from '../../base/controls/button'
import type { MenuItem } from '../../base/controls/menu'
import { attempt } from '../../base/stores/notices'
import { useSession } from '../../base/stores/session'

const LABEL = 'This is wrong'
const HINT = 'Say what should have happened, then find the cause or test an edit'

const selectedText = (): string => getSelection()?.toString() ?? ''

function markWrong(sessionId: string, span: Span, selected = selectedText()): void {
  attempt(import('./show-dialog').then((part) => part.showWrongDialog(sessionId, span, selected)))
}

/** For a reply or call of the session on screen. A step stands for its reply, and any other span gets no button. */
export function WrongButton({ span: shown }: { readonly span: Span }): ReactNode {
  const span = shown.kind === 'step' ? shown.request : shown
  if (!span || !isMarkable(span)) return null

  return (
    <Button look="primary" title={HINT} onClick={() => markWrong(useSession.getState().id, span)}>
      {LABEL}
    </Button>
  )
}

/** Among a row's actions. The row may be a sub-agent's. */
export const WrongIcon = memo(function WrongIcon({
  sessionId,
  span,
}: {
  readonly sessionId: string
  readonly span: Span
}): ReactNode {
  if (!isMarkable(span)) return null

  return <IconButton icon={ThumbsDown} label={LABEL} onClick={() => markWrong(sessionId, span)} />
})

/** For the selected reply or call, or else the last one before the cursor. */
export function wrongItems(): MenuItem[] {
  const { id, view, selection } = useSession.getState()
  const { trace, at } = view
  const chosen = selection && (selection.span ?? trace.ownerOf(selection.seq))
  const span =
    chosen && isMarkable(chosen)
      ? chosen
      : trace.spans.slice(0, countBefore(trace.spans, at)).findLast(isMarkable)
  if (!span) return []

  // A menu takes the focus, and with it the selection.
  const selected = selectedText()
  const what = span.kind === 'call' ? `The call of ${span.start.data.name}` : 'The reply'

  return [
    {
      label: LABEL,
      hint: `${what} at step ${span.step}`,
      run: () => markWrong(id, span, selected),
    },
  ]
}
