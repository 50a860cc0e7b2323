import { Trash2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { secretKey } from '../../../formats/grants'
import type { SecretUse } from '../../../formats/permissions'
import { IconButton } from '../controls/button'
import { Dialog, DialogFoot } from '../controls/dialog'
import { Check, TextField } from '../controls/fields'
import { isRemembered, setSecret, useGrants } from '../stores/grants'
import { closeDialog } from '../stores/screen'

export interface SecretFields {
  readonly fields: ReactNode
  /** What is typed, by `secretKey`. A trial may use it without keeping it. */
  readonly typed: ReadonlyMap<string, string>
  save(): Promise<void>
}

/** A field for each secret. Nothing is kept or forgotten until `save` is called. */
export function useSecretFields(uses: readonly SecretUse[]): SecretFields {
  const known = useGrants((grants) => grants.secrets)
  // A secret that is to be forgotten is `null`.
  const [edits, setEdits] = useState(new Map<string, string | null>())
  const [chosen, setChosen] = useState<boolean>()

  const keyOf = ({ origin, name }: SecretUse): string => secretKey(origin, name)
  const typedFor = (use: SecretUse): string | undefined =>
    edits.get(keyOf(use))?.trim() || undefined
  const isKept = (use: SecretUse): boolean =>
    known.has(keyOf(use)) && edits.get(keyOf(use)) !== null
  const edit = (use: SecretUse, value: string | null): void =>
    setEdits(new Map(edits).set(keyOf(use), value))

  const held = uses.filter(isKept)
  const remember = chosen ?? (held.length > 0 && held.every(isRemembered))

  const save = async (): Promise<void> => {
    for (const use of uses) {
      const value = typedFor(use) ?? (isKept(use) ? known.get(keyOf(use)) : undefined)
      await setSecret(use, value, chosen ?? (remember || isRemembered(use)))
    }
  }

  const fields = uses.length > 0 && (
    <>
      {uses.map((use) => (
        <div key={keyOf(use)} className="row fields">
          <TextField
            type="password"
            label={`Secret ${use.name}`}
            hint={`Goes only to ${use.origin}`}
            placeholder={isKept(use) ? 'Leave empty to keep the one you gave' : ''}
            value={edits.get(keyOf(use)) ?? ''}
            onChange={(value) => edit(use, value)}
          />
          {isKept(use) && (
            <IconButton
              icon={Trash2}
              label={`Forget ${use.name}`}
              onClick={() => edit(use, null)}
            />
          )}
        </div>
      ))}
      <Check label="Remember secrets after this tab closes" value={remember} onChange={setChosen} />
    </>
  )

  const typed = uses.flatMap((use) => {
    const value = typedFor(use)
    return value ? [[keyOf(use), value] as const] : []
  })
  return { fields, typed: new Map(typed), save }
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
