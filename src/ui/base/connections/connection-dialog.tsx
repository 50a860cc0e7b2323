import { Search } from 'lucide-react'
import { type ReactNode, useId, useState } from 'react'
import { type Connection, endpointOf } from '../../../formats/connections/saved'
import { keyPlaceOf, secretKey } from '../../../formats/grants'
import { secretsOf } from '../../../formats/permissions'
import { count } from '../../../lib/numbers'
import type { Model } from '../../../log/request'
import { baseUrlSchema } from '../../../providers/base-url'
import { modelEntrySchema } from '../../../providers/model'
import { PRESET_IDS, PRESETS } from '../../../providers/presets'
import { wireFormats } from '../../../providers/wire-formats'
import type { Diagnosis } from '../../../worker/api'
import { Button } from '../controls/button'
import { Dialog } from '../controls/dialog'
import { Check, EditorField, SelectField, TextField } from '../controls/fields'
import { Form } from '../controls/form'
import { useProblem } from '../controls/problem'
import { binder } from '../controls/use-fields'
import { useSecretFields } from '../review/secret-fields'
import { showDialog } from '../stores/screen'
import { mayDiscard } from '../stores/unsaved'
import { worker } from '../stores/worker'
import { BLANK, type ConnectionForm, forConnection, forPreset, forUrl } from './connection-form'
import { ConnectionList, UsedModels } from './connection-list'
import { LocalModelsDialog } from './local-models-dialog'
import { fill, finishConnecting, keyPrompt, saveAdded, saveEdited, withModels } from './save-form'

const NAME_IT = 'Model: Name the model to ask'

interface DialogProps {
  /** With none, the dialog adds a connection. */
  readonly edited?: Connection
  /** Called once the dialog has closed, if the session then has the new model. */
  readonly onConnected?: () => Promise<void>
}

export function ConnectionDialog({ edited, onConnected }: DialogProps): ReactNode {
  const edit = (connection: Connection): void => {
    if (mayDiscard('dialog')) showDialog(<ConnectionDialog edited={connection} />)
  }

  const look = (): void => {
    if (mayDiscard('dialog')) showDialog(<LocalModelsDialog onConnected={onConnected} />)
  }

  return (
    <Dialog
      key={edited?.name}
      title={edited ? 'Edit connection' : 'Add connection'}
      description="Requests go straight from this browser to the provider."
    >
      <ConnectionFields edited={edited} onConnected={onConnected} />
      {!edited && (
        <div className="list">
          <Button icon={Search} title="For Ollama, LM Studio and llama.cpp" onClick={look}>
            Look on this computer
          </Button>
        </div>
      )}
      {!edited && <ConnectionList onEdit={edit} />}
    </Dialog>
  )
}

function ConnectionFields({ edited, onConnected }: DialogProps): ReactNode {
  const [form, setForm] = useState(() => (edited ? forConnection(edited) : BLANK))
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

  /** The model as it is typed, and the key and secrets to try it with, none of which are kept yet. */
  const trial = (id = form.id): [Model, ReadonlyMap<string, string>] => {
    const { connection, key } = fill(form, edited)
    const { origin, name } = keyPlaceOf(connection)
    const typed = new Map(secrets.typed)

    if (key) typed.set(secretKey(origin, name), key)
    return [modelEntrySchema.parse({ ...endpointOf(connection), id }), typed]
  }

  const list = async (): Promise<void> => {
    const found = await worker.checks.listModels(...trial())

    setListed({ baseUrl: form.baseUrl, models: found })
    if (found.length === 1) setForm((now) => ({ ...now, id: now.id || found.join() }))
  }

  const test = async (): Promise<void> => {
    const [model, typed] = trial(form.id || form.used[0])
    if (!model.id) throw new Error(NAME_IT)

    setTested({ form })
    const diagnosis = await worker.checks
      .testConnection(model, typed)
      .finally(() => setTested(undefined))
    setTested({ form, diagnosis })
  }

  const save = async (): Promise<void> => {
    const filled = fill(form, edited)
    const { id, connection } = filled
    if (!id && !edited) throw new Error(NAME_IT)

    const whole = withModels(filled, edited ? form.used : connection.used, models)

    await secrets.save()
    await (edited ? saveEdited : saveAdded)(whole, form.remember)
    finishConnecting(onConnected)
  }

  return (
    <Form onSubmit={save}>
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
        placeholder={keyPrompt(form, edited)}
        {...bind('key')}
      />
      <div className="row fields">
        <TextField
          label="Model"
          list={models && listId}
          placeholder={
            models
              ? `Pick one of ${count(models.length, 'model')}, or type any`
              : edited
                ? 'Another one for the menu'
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
      <TextField label="Name" placeholder="Optional. It tells two keys apart" {...bind('name')} />
      <UsedModels {...bind('used')} />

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
