import { Trash2 } from 'lucide-react'
import { type ReactNode, useId, useState } from 'react'
import { secretsOf } from '../../../formats/permissions'
import { count } from '../../../lib/numbers'
import { baseUrlSchema, originOf } from '../../../providers/base-url'
import { onConnection } from '../../../providers/model'
import { PRESET_IDS, PRESETS } from '../../../providers/presets'
import { wireFormats } from '../../../providers/wire-formats'
import type { Diagnosis } from '../../../worker/api'
import { Button, IconButton } from '../controls/button'
import { Dialog } from '../controls/dialog'
import { Check, EditorField, SelectField, TextField } from '../controls/fields'
import { Form } from '../controls/form'
import { useProblem } from '../controls/problem'
import { binder } from '../controls/use-fields'
import { useSecretFields } from '../review/secret-fields'
import {
  addConnection,
  removeConnection,
  type SavedConnection,
  useConnections,
} from '../stores/connections'
import { changeAgent } from '../stores/debugging'
import { hasSecret, setSecret } from '../stores/grants'
import { attempt } from '../stores/notices'
import { closeDialog } from '../stores/screen'
import { useSession } from '../stores/session'
import { agentOf } from '../stores/sessions'
import { worker } from '../stores/worker'
import {
  BLANK,
  type ConnectionForm,
  forConnection,
  forPreset,
  forUrl,
  readConnection,
} from './connection-form'

const NAME_IT = 'Model: Name the model to ask'

async function save(form: ConnectionForm): Promise<void> {
  const { model, key } = readConnection(form)
  if (!model.id) throw new Error(NAME_IT)

  if (key) await setSecret({ origin: originOf(model.baseUrl) }, key, form.remember)
  const connection = await addConnection(model)
  await changeAgent({
    model: onConnection(agentOf(useSession.getState().view.state).model, connection),
  })
  closeDialog()
}

export function ConnectionDialog(): ReactNode {
  const [form, setForm] = useState(BLANK)
  const [listed, setListed] = useState<{ baseUrl: string; models: string[] }>()
  const [tested, setTested] = useState<{ form: ConnectionForm; diagnosis?: Diagnosis }>()
  const [problem, guard] = useProblem()
  const listId = useId()

  const change = (changes: Partial<ConnectionForm>): void => setForm({ ...form, ...changes })
  const bind = binder(form, change)
  const url = baseUrlSchema.safeParse(form.baseUrl).data
  const secrets = useSecretFields(url ? secretsOf({ url, headers: form.headers }) : [])
  const models = listed?.baseUrl === form.baseUrl ? listed.models : undefined
  const shown = tested?.form === form ? tested : undefined

  const list = async (): Promise<void> => {
    const { model, key } = readConnection(form)
    await secrets.save()

    const found = await worker.checks.listModels(model, key)
    setListed({ baseUrl: form.baseUrl, models: found })
    if (found.length === 1) setForm((now) => ({ ...now, id: now.id || found.join() }))
  }

  const test = async (): Promise<void> => {
    const { model, key } = readConnection(form)
    if (!model.id) throw new Error(NAME_IT)
    await secrets.save()

    setTested({ form })
    const diagnosis = await worker.checks
      .testConnection(model, key)
      .finally(() => setTested(undefined))
    setTested({ form, diagnosis })
  }

  return (
    <Dialog
      title="Add connection"
      description="Requests go straight from this browser to the provider."
    >
      <Form onSubmit={() => secrets.save().then(() => save(form))}>
        <div className="halves">
          <SelectField
            label="Provider"
            options={PRESET_IDS}
            nameOf={(id) => PRESETS[id].name}
            value={form.preset}
            onChange={(id) => change(forPreset(id))}
          />
          <SelectField
            label="Format"
            options={[...new Set([...PRESETS[form.preset].apis, form.api])]}
            nameOf={(api) => wireFormats[api].name}
            {...bind('api')}
          />
        </div>
        <TextField
          label="Base URL"
          placeholder="http://localhost:8080/v1"
          value={form.baseUrl}
          onChange={(typed) => change(forUrl(form, typed))}
        />
        <TextField
          label="API key"
          type="password"
          placeholder={
            url && hasSecret(originOf(url))
              ? 'Leave empty to keep the one you gave'
              : 'If the server needs one'
          }
          {...bind('key')}
        />
        <div className="row fields">
          <TextField
            label="Model"
            list={models && listId}
            placeholder={
              models
                ? `Pick one of ${count(models.length, 'model')}, or type any`
                : 'As the server names it'
            }
            {...bind('id')}
          />
          <Button onClick={() => guard(list)}>List models</Button>
        </div>
        <datalist id={listId}>
          {models?.map((id) => (
            <option key={id} value={id} />
          ))}
        </datalist>

        <details open={form.headers !== '' || undefined}>
          <summary className="muted">Extra headers</summary>
          <div className="stack">
            <EditorField
              label="Headers"
              placeholder="X-Gateway-Key: {{secret.GATEWAY}}"
              {...bind('headers')}
            />
            {secrets.fields}
          </div>
        </details>
        <Check label="Remember the key after this tab closes" {...bind('remember')} />

        {shown?.diagnosis && (
          <Verdict diagnosis={shown.diagnosis} onUse={(baseUrl) => change({ baseUrl })} />
        )}
        {problem}
        <div className="row">
          <Button
            disabled={shown && !shown.diagnosis}
            title="Sends one short request"
            onClick={() => guard(test)}
          >
            {shown && !shown.diagnosis ? 'Testing…' : 'Test'}
          </Button>
          <Button type="submit" look="primary" className="push">
            Save
          </Button>
        </div>
      </Form>
      <SavedConnections onPick={(connection) => change(forConnection(connection))} />
    </Dialog>
  )
}

function Verdict({
  diagnosis,
  onUse,
}: {
  readonly diagnosis: Diagnosis
  readonly onUse: (baseUrl: string) => void
}): ReactNode {
  const { kind, message, providerMessage, baseUrl } = diagnosis

  return (
    <div className="verdict stack" role="alert" data-tone={kind === 'ok' ? 'good' : 'bad'}>
      <p>{message}</p>
      {providerMessage && <small>{providerMessage}</small>}
      {baseUrl && <Button onClick={() => onUse(baseUrl)}>Use that URL</Button>}
    </div>
  )
}

function SavedConnections({
  onPick,
}: {
  readonly onPick: (connection: SavedConnection) => void
}): ReactNode {
  const connections = useConnections((store) => store.connections)
  if (connections.length === 0) return null

  return (
    <ul className="list" aria-label="Your connections">
      {connections.map((connection) => (
        <li key={`${connection.baseUrl} ${connection.id} ${connection.api}`} className="row entry">
          <button
            type="button"
            className="row grow"
            title="Fill the form from it"
            onClick={() => onPick(connection)}
          >
            <span className="clip">
              {connection.id} <span className="muted">{connection.baseUrl}</span>
            </span>
          </button>
          <IconButton
            icon={Trash2}
            label={`Remove ${connection.id}`}
            onClick={() => attempt(removeConnection(connection))}
          />
        </li>
      ))}
    </ul>
  )
}
