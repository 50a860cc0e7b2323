import { Trash2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import * as z from 'zod'
import { baseUrlSchema, originOf } from '../../providers/base-url'
import { Button, IconButton } from '../controls/button'
import { Dialog } from '../controls/dialog'
import { Form } from '../controls/form'
import { addConnection, removeConnection, useConnections } from '../stores/connections'
import { changeAgent } from '../stores/debugging'
import { hasSecret, pastedSecretSchema, setSecret } from '../stores/grants'
import { attempt } from '../stores/notices'
import { closeDialog } from '../stores/screen'
import { useSession } from '../stores/session'
import { agentOf } from '../stores/sessions'
import { onConnection } from './model-menu'

const formSchema = z.object({
  'Base URL': baseUrlSchema,
  'API key': pastedSecretSchema,
  Model: z.string().trim().min(1, 'Name the model to ask'),
  remember: z.string().optional(),
})

async function save(form: FormData): Promise<void> {
  const fields = formSchema.parse(Object.fromEntries(form))
  const connection = { baseUrl: fields['Base URL'], id: fields.Model }
  const { model } = agentOf(useSession.getState().view.state)

  if (fields['API key'])
    await setSecret(
      { origin: originOf(connection.baseUrl) },
      fields['API key'],
      fields.remember === 'on',
    )
  await addConnection(connection)
  await changeAgent({ model: onConnection(model, connection) })
  closeDialog()
}

export function ConnectionDialog(): ReactNode {
  const [baseUrl, setBaseUrl] = useState('')
  const known = baseUrlSchema.safeParse(baseUrl).data

  return (
    <Dialog
      title="Add connection"
      description="Any OpenAI-compatible chat endpoint. Requests go straight from this browser to it."
    >
      <Form onSubmit={save}>
        <label className="field">
          Base URL
          <input
            name="Base URL"
            placeholder="http://localhost:8080/v1"
            value={baseUrl}
            onChange={(e) => setBaseUrl(e.target.value)}
          />
        </label>
        <label className="field">
          API key
          <input
            name="API key"
            type="password"
            autoComplete="off"
            placeholder={
              known && hasSecret(originOf(known))
                ? 'Leave empty to keep the one you gave'
                : 'Optional'
            }
          />
        </label>
        <label className="field">
          Model
          <input name="Model" placeholder="As the server names it" />
        </label>
        <label className="check">
          <input name="remember" type="checkbox" />
          Remember the key after this tab closes
        </label>
        <Button type="submit" look="primary" className="push">
          Save
        </Button>
      </Form>
      <SavedConnections />
    </Dialog>
  )
}

function SavedConnections(): ReactNode {
  const connections = useConnections((store) => store.connections)
  if (connections.length === 0) return null

  return (
    <ul className="list" aria-label="Your connections">
      {connections.map((connection) => (
        <li key={`${connection.baseUrl} ${connection.id}`} className="row">
          <span className="clip grow">
            {connection.id} <span className="muted">{connection.baseUrl}</span>
          </span>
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
