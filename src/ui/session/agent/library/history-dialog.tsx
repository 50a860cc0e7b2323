import type { ReactNode } from 'react'
import type { AgentFile } from '../../../../formats/agent-file'
import { type PastPrompt, promptsIn } from '../../../../formats/prompt-history'
import { Button } from '../../../base/controls/button'
import { Dialog } from '../../../base/controls/dialog'
import { DiffView } from '../../../base/controls/diff-view'
import { Empty } from '../../../base/controls/panel'
import { CopyButton } from '../../../base/controls/text-block'

interface HistoryProps {
  readonly agent: AgentFile
  readonly onRestore?: (past: PastPrompt) => void
}

export function HistoryDialog({ agent, onRestore }: HistoryProps): ReactNode {
  const later = promptsIn(agent)
  const changes = (agent.history ?? []).toReversed().map((past) => {
    const after = later.get(past.setting) ?? ''
    later.set(past.setting, past.text)
    return { past, after }
  })

  return (
    <Dialog
      title="Prompt history"
      description="Each change to a prompt, the latest first."
      size="medium"
    >
      {changes.length === 0 && <Empty>No prompt has been changed yet.</Empty>}
      {Array.from(changes.entries(), ([place, { past, after }]) => (
        <div key={place} className="field">
          <div className="heading">
            <span>
              <code>{past.setting}</code>{' '}
              <small className="muted">{new Date(past.changedAt).toLocaleString()}</small>
            </span>
            <CopyButton text={past.text} label="Copy the earlier text" />
            {onRestore && (
              <Button look="quiet" onClick={() => onRestore(past)}>
                Restore the earlier text
              </Button>
            )}
          </div>
          <DiffView before={past.text} after={after} />
        </div>
      ))}
    </Dialog>
  )
}
