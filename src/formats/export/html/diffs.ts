import { type DiffRow, diffRows, lineDiff } from '../../../lib/line-diff'
import { count } from '../../../lib/numbers'
import { nearChanges, type WordChange, wordDiff } from '../../../lib/word-diff'
import type { FileEdit } from '../../../trace/file-edits/file-edit'
import { type Markup, markup } from './markup'
import { folded } from './values'

const LONGEST_OPEN = { chars: 2000, rows: 20 }
const SIGNS = { same: ' ', removed: '-', added: '+' }

/** One text in which the changed words are marked, without what is far from them. */
export function textDiff(before: string, after: string, showsRemoved = true): Markup {
  const changes = nearChanges(wordDiff(before, after))
  const words = showsRemoved ? changes : changes.map(withoutRemoved)
  const text = words.map((word) => word.text).join('')
  const diff = markup`<p class="diff text" dir="auto">${words.map(marked)}</p>`

  return text.length > LONGEST_OPEN.chars ? folded('Changes', text, diff) : diff
}

function withoutRemoved(change: WordChange): WordChange {
  const words = change.kind === 'removed' && change.text.match(/\S+/g)
  return words ? { ...change, text: `[${count(words.length, 'word')}]` } : change
}

/** What a call did to a file, as the lines that it changed. */
export function fileDiff({ path, hunks }: FileEdit): Markup | false {
  const rows = hunks.flatMap(({ before = '', after }) => [
    ...diffRows(lineDiff(before, after), false),
  ])
  const lines = (kind: DiffRow['kind']): number => rows.filter((row) => row.kind === kind).length
  const isShort = rows.length <= LONGEST_OPEN.rows

  return (
    rows.length > 0 &&
    markup`<details${isShort && ' open'}><summary>${path} +${lines('added')} −${lines('removed')}</summary><pre class="lines">${rows.map(rowOf)}</pre></details>`
  )
}

function rowOf(row: DiffRow): Markup {
  if (row.kind === 'gap') return markup`<small>${count(row.lines, 'unchanged line')}</small>`
  return markup`<span class="${row.kind}">${SIGNS[row.kind]} ${row.words.map(marked)}</span>`
}

function marked({ kind, text }: WordChange): Markup | string {
  if (kind === 'same' || text === '') return text
  return kind === 'added' ? markup`<ins>${text}</ins>` : markup`<del>${text}</del>`
}
