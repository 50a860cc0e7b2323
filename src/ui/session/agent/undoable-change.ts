import type { AgentFile } from '../../../formats/agent-file'
import { changeAgent } from '../../base/stores/debugging'
import { notify } from '../../base/stores/notices'
import { useSession } from '../../base/stores/session'
import { worker } from '../../base/stores/worker'

/** Changes the agent, and says so with an Undo that acts on this session, whichever is open by then. */
export async function changeWithUndo(
  before: AgentFile,
  changes: Partial<AgentFile>,
  text: string,
): Promise<void> {
  await changeAgent(changes)

  // A change in the past has opened a fork by now.
  const { id } = useSession.getState()
  notify({ text, undo: () => worker.undoChange(id, { before, after: { ...before, ...changes } }) })
}
