import type { ReactNode } from 'react'
import { count, formatDuration, formatTokens } from '../../lib/numbers'
import { describeCost, isScripted } from '../../trace/spend'
import { totalsOf } from '../../trace/totals'
import type { Saving } from '../../worker/api'
import { showDialog } from '../base/stores/screen'
import { useSession, useView } from '../base/stores/session'
import { useHasTypedText } from '../base/stores/unsaved'
import { StorageDialog } from './transfer/lazy'
import { useSpend } from './usage/figures'
import { UsageDialog } from './usage/lazy'

/** Every browser on an iPhone or iPad counts, since all have Safari's engine and its rules for storage. */
const IS_SAFARI = navigator.userAgent.includes('Safari') && !navigator.userAgent.includes('Chrome')

const SAVING: Record<Saving['kind'], string> = {
  saved: IS_SAFARI ? 'Saved, until seven days pass with no visit' : 'Saved',
  saving: 'Saving…',
  elsewhere: 'Read-only',
  attached: 'Attached',
  deleted: 'Deleted',
  failed: 'Not saved',
}

export function StatusBar(): ReactNode {
  const { trace, state, at } = useView()
  const saving = useSession((store) => store.saving.kind)
  const isEditing = useHasTypedText()
  const spend = useSpend()()
  const cost = isScripted(spend) ? undefined : describeCost(spend)
  const { steps, modelMs, toolMs } = totalsOf(trace, at)
  const { inputTokens, outputTokens } = state.usage
  const tokens =
    inputTokens + outputTokens === 0 && spend.uncounted > 0
      ? 'Tokens not counted'
      : `${formatTokens(inputTokens)} tokens in · ${formatTokens(outputTokens)} out`

  return (
    <footer className="status-bar">
      <span>
        {count(state.turns, 'turn')} · {count(steps, 'step')}
      </span>
      <button
        type="button"
        title="Usage by turn and node"
        onClick={() => showDialog(<UsageDialog />)}
      >
        {tokens}
        {cost && ` · Cost ${cost}`}
      </button>
      <span hidden={modelMs + toolMs === 0}>
        Model {formatDuration(modelMs)} · Tools {formatDuration(toolMs)}
      </span>
      <button
        type="button"
        className="push"
        title="Storage"
        onClick={() => showDialog(<StorageDialog />)}
      >
        {isEditing ? 'Unsaved edit' : SAVING[saving]}
      </button>
    </footer>
  )
}
