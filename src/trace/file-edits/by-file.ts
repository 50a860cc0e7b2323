import { groupBy } from '../../lib/group-by'
import { countBefore } from '../../log/log'
import { type SessionAt, type SubAgentAt, withSubAgents } from '../session-at'
import type { CallSpan } from '../span'
import { fileChanges } from './changes'
import type { FileEdit } from './file-edit'

export interface MadeEdit {
  readonly session: SessionAt | SubAgentAt
  readonly call: CallSpan
  readonly edit: FileEdit
}

/** What a session and its sub-agents did to each file before the cursor: by path, and then by time. */
export function editsByFile(root: SessionAt): [path: string, edits: MadeEdit[]][] {
  const made = withSubAgents(root).flatMap((session) => {
    const { inOrder } = fileChanges(session.trace)

    return inOrder
      .slice(0, countBefore(inOrder, session.at))
      .flatMap(({ call, edits }) => edits.map((edit) => ({ session, call, edit })))
  })

  made.sort((a, b) => a.call.start.time - b.call.start.time)
  return [...groupBy(made, ({ edit }) => edit.path)].sort(([a], [b]) => (a < b ? -1 : 1))
}
