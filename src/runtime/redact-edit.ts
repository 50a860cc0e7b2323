import type { State } from '../agent/state'
import type { Edit } from '../debugger/edits'
import { redactGiven } from '../plugins/user-hooks/redact'
import type { Environment } from '../sandbox/environment'

/** An edit that gives or rewords a tool's result passes the agent's `redact` listeners, as a tool's own result does. */
export async function redactEdit(
  edit: Edit,
  state: State,
  environment: Environment,
): Promise<Edit> {
  if (edit.kind === 'result') return redactGiven(edit, state, environment)
  if (edit.kind !== 'message') return edit

  const old = state.surface.items.find(({ id }) => id === edit.id)?.message
  if (old?.role !== 'tool') return edit

  const { content } = await redactGiven({ ...old, content: edit.content }, state, environment)
  return { ...edit, content }
}
