import type { AgentFile } from '../../../formats/agent-file'
import { type Placed, place } from '../../../formats/connections/changes'
import { choiceOn } from '../../../formats/connections/choices'
import { type Connection, serves } from '../../../formats/connections/saved'
import { keyPlaceOf } from '../../../formats/grants'
import { baseUrlSchema, originOf } from '../../../providers/base-url'
import { onConnection } from '../../../providers/model'
import { presetIdOf } from '../../../providers/presets'
import { earlierModels } from '../../../trace/models'
import { isAttached } from '../stores/attachments'
import { keyOf, saveConnection, useConnections } from '../stores/connections'
import { changeAgent } from '../stores/debugging'
import { isRemembered } from '../stores/grants'
import { attempt } from '../stores/notices'
import { closeDialog } from '../stores/screen'
import { useSession } from '../stores/session'
import { agentOf } from '../stores/sessions'
import { type ConnectionForm, readConnection } from './connection-form'

export interface FilledForm extends Placed {
  readonly id: string
  /** The key that was typed, or else the one that the connection goes on with. */
  readonly key: string | undefined
}

/** What saving the form would make. Throws what is wrong with it. */
export function fill(form: ConnectionForm, edited: Connection | undefined): FilledForm {
  const { id, ...typed } = readConnection(form)
  const placed = place({ ...typed, edited }, useConnections.getState().connections, keyOf)

  return { ...placed, id, key: typed.key || keyOf(placed.connection) }
}

/** With the models for its menu: `used`, the one that the form names, and any that the server has `listed`. */
export function withModels(
  filled: FilledForm,
  used: readonly string[],
  listed?: readonly string[],
): FilledForm {
  const { id, connection } = filled
  const models = {
    used: [...new Set([...used, ...(id ? [id] : [])])],
    listed: [...(listed ?? connection.listed)],
  }
  return { ...filled, connection: { ...connection, ...models } }
}

/** What an empty key field would mean. */
export function keyPrompt(form: ConnectionForm, edited: Connection | undefined): string {
  const baseUrl = baseUrlSchema.safeParse(form.baseUrl).data
  const { connections } = useConnections.getState()
  const hasKeyHere = (other: Connection): boolean =>
    baseUrl !== undefined && originOf(other.baseUrl) === originOf(baseUrl) && Boolean(keyOf(other))

  if (edited && hasKeyHere(edited)) return 'Leave empty to keep the one you gave'
  if (edited?.needsKey) return 'This tab has none'
  return connections.some(hasKeyHere)
    ? 'Leave empty to use the one you gave, or give a second'
    : 'If the server needs one'
}

/** Adds a connection, and makes its model the session's. An attached agent keeps its own provider. */
export async function saveAdded(filled: FilledForm, remember: boolean): Promise<void> {
  const { connection, id, key } = filled
  // The box starts unticked, which is no wish to forget a key that is remembered already.
  const staysRemembered = key === keyOf(connection) && isRemembered(keyPlaceOf(connection))
  await saveConnection(filled, key, remember || staysRemembered)

  const { state, trace } = useSession.getState().view
  const choice = choiceOn(connection, id, useConnections.getState(), earlierModels(trace))

  useConnections.setState({ added: choice })
  if (!isAttached()) await changeAgent({ model: onConnection(agentOf(state).model, choice) })
}

/** Closes the dialog, and goes on with whatever needed the model. */
export function finishConnecting(onConnected?: () => Promise<void>): void {
  closeDialog()
  if (onConnected) attempt(onConnected())
}

/** Changes a connection. The session follows, if it is on that connection. */
export async function saveEdited(filled: FilledForm, remember: boolean): Promise<void> {
  const { connection, replaced } = filled
  await saveConnection(filled, filled.key, remember)

  const agent = agentOf(useSession.getState().view.state)
  const changes: Partial<AgentFile> = {}

  for (const role of ['model', 'sideModel'] as const) {
    const model = agent[role]
    if (!model || !replaced || !serves(replaced, model) || serves(connection, model)) continue

    const moved = { ...model, baseUrl: connection.baseUrl, preset: presetIdOf(model) }
    const choice = choiceOn(connection, model.id, useConnections.getState(), [moved])
    changes[role] = onConnection(model, choice)
  }
  if (Object.keys(changes).length > 0 && !isAttached()) await changeAgent(changes)
}
