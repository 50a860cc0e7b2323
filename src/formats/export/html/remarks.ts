import { type Note, subjectOf } from '../../../trace/notes'
import type { Anchors } from './anchors'
import type { ReportedChange } from './changes'
import { textDiff } from './diffs'
import { type Markup, markup } from './markup'

export interface ChangeOptions {
  /** A user may have edited words out so that no reader sees them. Without this, they are only counted. */
  readonly showsReplaced: boolean
}

export function noteItem({ span, text }: Note, anchors: Anchors): Markup {
  return markup`<a href="#${anchors.of(span)}">${subjectOf(span)}</a><p class="note text" dir="auto">${text}</p>`
}

export function changeItem(
  change: ReportedChange,
  anchors: Anchors,
  { showsReplaced }: ChangeOptions,
): Markup {
  const { subject, before, after, span, isReplaced } = change
  const link = markup`<a href="#${anchors.of(span)}">${subject}</a>`
  if (isReplaced && !showsReplaced)
    return markup`${link} <small>It was changed again later.</small>`

  return markup`${link}${before !== after && textDiff(before, after, showsReplaced)}`
}
