import type { ReactNode } from 'react'
import { count } from '../../formats/describe'
import type { Saving } from '../../worker/api'
import { formatDuration, formatTokens } from '../format'
import { useSession, useView } from '../stores/session'
import { useUnsaved } from '../stores/unsaved'
import { totalsOf } from '../trace/totals'

const SAVING: Record<Saving['kind'], string> = {
  saved: 'Saved',
  saving: 'Saving…',
  elsewhere: 'Read-only',
  failed: 'Not saved',
}

export function StatusBar(): ReactNode {
  const { trace, state, at } = useView()
  const saving = useSession((store) => store.saving.kind)
  const isEditing = useUnsaved(({ edits }) => edits > 0)
  const { steps, modelMs, toolMs } = totalsOf(trace, at)

  return (
    <footer className="status-bar">
      <span>
        {count(state.turns, 'turn')} · {count(steps, 'step')}
      </span>
      <span>
        {formatTokens(state.usage.inputTokens)} tokens in · {formatTokens(state.usage.outputTokens)}{' '}
        out
      </span>
      <span>
        Model {formatDuration(modelMs)} · Tools {formatDuration(toolMs)}
      </span>
      <span className="push">{isEditing ? 'Unsaved edit' : SAVING[saving]}</span>
    </footer>
  )
}
