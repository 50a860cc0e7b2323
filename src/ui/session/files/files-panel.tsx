import { type ReactNode, useMemo } from 'react'
import { importedSlice } from '../../../debugger/imported'
import { editsByFile } from '../../../trace/file-edits/by-file'
import { Empty } from '../../base/controls/panel'
import { useShownSession } from '../../base/stores/shown-session'
import { ChangedFiles } from './changed-files'
import { Workspace } from './workspace'

const UNSEEN = 'Changes that a shell command made are not in the log.'

export function FilesPanel(): ReactNode {
  const session = useShownSession()
  const files = useMemo(() => editsByFile(session), [session])

  // Another tool's agent works on files of its own. It gains a workspace when it is run on here.
  const { head } = session.trace
  const { source, isForked } = importedSlice.of(head)
  const hasWorkspace = !source || isForked || head.files.size > 0

  return (
    <section className="scroller stack padded" aria-label="Files">
      {hasWorkspace && <Workspace />}
      {files.length > 0 && <ChangedFiles files={files} startsClosed={hasWorkspace} />}
      {source && files.length > 0 && <small className="muted">{UNSEEN}</small>}
      {!hasWorkspace && files.length === 0 && (
        <Empty>No call has edited a file up to here. {UNSEEN}</Empty>
      )}
    </section>
  )
}
