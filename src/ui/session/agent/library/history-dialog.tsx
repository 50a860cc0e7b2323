import type { ReactNode } from 'react'
import type { AgentFile } from '../../../../formats/agent-file'
import { changesIn, type PromptChange, promptsIn } from '../../../../formats/prompt-history'
import { Button } from '../../../base/controls/button'
import { CopyButton } from '../../../base/controls/copy-button'
import { Dialog } from '../../../base/controls/dialog'
import { DiffView } from '../../../base/controls/diff-view'
import { Empty } from '../../../base/controls/panel'
import { attempt } from '../../../base/stores/notices'
import { withSetting } from '../settings'

interface HistoryProps {
  readonly agent: AgentFile
  /** Gets the change to the agent that puts an earlier text back. */
  readonly onRestore: (changes: Partial<AgentFile>) => Promise<void>
}

export function HistoryDialog({ agent, onRestore }: HistoryProps): ReactNode {
  const current = promptsIn(agent)
  const changes = changesIn(agent).reverse()

  const restore = async ({ setting, text }: PromptChange): Promise<void> => {
    const [key = '', field] = setting.split('.')
    await onRestore(withSetting(agent, { key, field }, text))
  }

  return (
    <Dialog
      title="Prompt history"
      description="Each change to a prompt, the latest first."
      size="medium"
    >
      {changes.length === 0 && <Empty>No prompt has been changed yet.</Empty>}
      {Array.from(changes.entries(), ([place, past]) => (
        <div key={place} className="field">
          <div className="heading">
            <span>
              <code>{past.setting}</code>{' '}
              <small className="muted">{new Date(past.changedAt).toLocaleString()}</small>
            </span>
            <CopyButton text={past.text} label="Copy the earlier text" />
            <Button
              look="quiet"
              disabled={current.get(past.setting) === past.text}
              onClick={() => attempt(restore(past))}
            >
              Restore the earlier text
            </Button>
          </div>
          <DiffView before={past.text} after={past.changedTo} />
        </div>
      ))}
    </Dialog>
  )
}
