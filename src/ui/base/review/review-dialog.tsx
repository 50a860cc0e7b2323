import { type ReactNode, useState } from 'react'
import type { Permission } from '../../../formats/permissions'
import { Dialog, DialogFoot } from '../controls/dialog'
import { Check } from '../controls/fields'
import { enable } from '../stores/grants'
import { closeDialog } from '../stores/screen'

const KINDS: Record<Permission['kind'], string> = {
  model: 'Send the conversation to the model',
  tool: 'Run the tool',
  hook: 'Run the hook',
  condition: 'Test the condition',
}

interface ReviewProps {
  readonly permissions: readonly Permission[]
  /** Called once the chosen items are enabled, to do the work that needed them. */
  readonly onEnabled?: () => unknown
}

export function ReviewDialog({ permissions, onEnabled }: ReviewProps): ReactNode {
  const [chosen, setChosen] = useState(permissions)

  const enableChosen = async (): Promise<void> => {
    await enable(...chosen.map(({ text }) => text))
    await onEnabled?.()
    closeDialog()
  }

  return (
    <Dialog
      title="Review code and addresses"
      description="These came from a file, and do nothing until you enable them. Code runs in a sandbox, with no network or keys. An address gets what the agent sends it, and any key that you gave for its origin."
      size="medium"
    >
      {Array.from(permissions.entries(), ([place, permission]) => (
        <div key={place} className="field text-block">
          <Check
            label={`${KINDS[permission.kind]} ${permission.name}`}
            value={chosen.includes(permission)}
            onChange={(on) =>
              setChosen(
                on ? [...chosen, permission] : chosen.filter((other) => other !== permission),
              )
            }
          />
          <pre>{permission.text}</pre>
        </div>
      ))}
      <DialogFoot action="Enable" disabled={chosen.length === 0} onAction={enableChosen} />
    </Dialog>
  )
}
