import './files.css'
import type { ReactNode } from 'react'
import type { FileEdit, Hunk } from '../../../trace/file-edits/file-edit'
import { lineCounts } from '../../../trace/file-edits/line-counts'
import { DiffView } from '../../base/controls/diff-view'

const FIRST_ROWS = 12

interface EditsProps {
  readonly edits: readonly FileEdit[]
}

export function LineCounts({ edits }: EditsProps): ReactNode {
  const { added, removed } = lineCounts(edits)

  return (
    <span className="line-counts">
      {added > 0 && <span data-change="added">+{added}</span>}{' '}
      {removed > 0 && <span data-change="removed">−{removed}</span>}
    </span>
  )
}

/** What one call does to files. Where they are several, each is named. */
export function EditDiffs({ edits }: EditsProps): ReactNode {
  return Array.from(edits.entries(), ([place, edit]) => {
    const caption = [edits.length > 1 && edit.path, remarkOn(edit)].filter(Boolean).join(' · ')

    return (
      <div key={place} className="edit-diff">
        {caption && <p>{caption}</p>}
        {Array.from(edit.hunks.entries(), ([nth, hunk]) => (
          <HunkDiff key={nth} hunk={hunk} />
        ))}
      </div>
    )
  })
}

function HunkDiff({ hunk: { before = '', after } }: { readonly hunk: Hunk }): ReactNode {
  return before !== after && <DiffView before={before} after={after} firstRows={FIRST_ROWS} />
}

function remarkOn({ kind, movedFrom, movedTo, hunks }: FileEdit): string | undefined {
  if (kind === 'create') return 'New file'
  if (kind === 'delete') return movedTo ? `Moved to ${movedTo}` : 'Deleted'
  if (movedFrom) return `Moved from ${movedFrom}`
  if (hunks.length === 0) return 'The call does not say what changed'
  if (hunks.some(({ before }) => before === undefined))
    return 'The call does not say what was there before'

  return hunks.every(({ before, after }) => before === after) ? 'The text is the same' : undefined
}
