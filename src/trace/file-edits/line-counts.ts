import { lineDiff } from '../../lib/line-diff'
import { memoize } from '../../lib/memoize'
import type { FileEdit, Hunk } from './file-edit'

const changedIn = memoize(({ before = '', after }: Hunk) =>
  lineDiff(before, after).filter(({ isSame }) => !isSame),
)

/** The lines that some edits add and remove, as far as their calls show. */
export function lineCounts(edits: readonly FileEdit[]): { added: number; removed: number } {
  const changed = edits.flatMap(({ hunks }) => hunks).flatMap(changedIn)

  return {
    added: changed.reduce((sum, { after }) => sum + after.length, 0),
    removed: changed.reduce((sum, { before }) => sum + before.length, 0),
  }
}
