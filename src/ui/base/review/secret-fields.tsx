import { Trash2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { secretKey } from '../../../formats/grants'
import type { SecretUse } from '../../../formats/permissions'
import { IconButton } from '../controls/button'
import { Dialog, DialogFoot } from '../controls/dialog'
import { Check, TextField } from '../controls/fields'
import { setSecret, useGrants } from '../stores/grants'
import { attempt } from '../stores/notices'
import { closeDialog } from '../stores/screen'

/** A field for each secret. What is typed is kept when `save` is called. */
export function useSecretFields(uses: readonly SecretUse[]): {
  fields: ReactNode
  save(): Promise<void>
} {
  const known = useGrants((grants) => grants.secrets)
  const [typed, setTyped] = useState(new Map<string, string>())
  const [remember, setRemember] = useState(false)

  const save = async (): Promise<void> => {
    for (const use of uses) {
      const value = typed.get(secretKey(use.origin, use.name))?.trim()
      if (value) await setSecret(use, value, remember)
    }
  }

  const fields = uses.length > 0 && (
    <>
      {uses.map((use) => {
        const key = secretKey(use.origin, use.name)

        return (
          <div key={key} className="row fields">
            <TextField
              type="password"
              label={`Secret ${use.name}`}
              hint={`Goes only to ${use.origin}`}
              placeholder={known.has(key) ? 'Leave empty to keep the one you gave' : ''}
              value={typed.get(key) ?? ''}
              onChange={(value) => setTyped(new Map(typed).set(key, value))}
            />
            {known.has(key) && (
              <IconButton
                icon={Trash2}
                label={`Forget ${use.name}`}
                onClick={() => attempt(setSecret(use, undefined))}
              />
            )}
          </div>
        )
      })}
      <Check
        label="Remember secrets after this tab closes"
        value={remember}
        onChange={setRemember}
      />
    </>
  )

  return { fields, save }
}

interface SecretsProps {
  readonly uses: readonly SecretUse[]
  /** Called once the secrets are saved, to do the work that needed them. */
  readonly onSaved?: () => unknown
}

export function SecretsDialog({ uses, onSaved }: SecretsProps): ReactNode {
  const secrets = useSecretFields(uses)

  const save = async (): Promise<void> => {
    await secrets.save()
    await onSaved?.()
    closeDialog()
  }

  return (
    <Dialog
      title="Secrets"
      description="Each goes only to its origin, and never into a log or a file."
    >
      {secrets.fields}
      <DialogFoot action="Save" onAction={save} />
    </Dialog>
  )
}
