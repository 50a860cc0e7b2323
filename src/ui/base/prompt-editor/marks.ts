import { Facet, type Range, StateEffect, StateField, type Text } from '@codemirror/state'
import { Decoration, type DecorationSet, EditorView, WidgetType } from '@codemirror/view'
import { locatePlaceholders } from '../../../agent/prompt'
import { head } from '../../../lib/shorten'
import { textChanges } from '../../../lib/text-changes'
import type { Mark } from '../controls/long-text'
import { HEADING } from './outline'
import type { PromptEditorProps } from './props'

const TAG = /<\/?[\p{L}_][\p{L}\p{N}_.:-]*(?: [^<>\n]{0,200})?>/gu

/** A removed passage is laid out whole, in view or not, so no more of it is shown. */
const MAX_REMOVED = 2000

const LOOKS = {
  heading: Decoration.line({ class: 'prompt-heading' }),
  changedLine: Decoration.line({ class: 'prompt-changed' }),
  tag: Decoration.mark({ class: 'prompt-tag' }),
  variable: Decoration.mark({ class: 'prompt-variable' }),
  unfilled: Decoration.mark({
    class: 'prompt-variable unfilled',
    attributes: { title: 'This variable has no value' },
  }),
  added: Decoration.mark({ tagName: 'ins' }),
  match: Decoration.mark({ tagName: 'mark' }),
  currentMatch: Decoration.mark({ tagName: 'mark', attributes: { 'aria-current': 'true' } }),
}

export const variableCheck = Facet.define<PromptEditorProps['hasValue']>()

/** Headings, tags and variables. Only what is in view is read, so a keystroke costs the same in any text. */
const structure = EditorView.decorations.of(({ state, visibleRanges }) => {
  const [hasValue] = state.facet(variableCheck)
  const marks: Range<Decoration>[] = []

  for (const { from, to } of visibleRanges) {
    const text = state.sliceDoc(from, to)

    for (const line of linesIn(state.doc, from, to))
      if (HEADING.test(line.text)) marks.push(LOOKS.heading.range(line.from))

    for (const { index, 0: tag } of text.matchAll(TAG))
      marks.push(LOOKS.tag.range(from + index, from + index + tag.length))

    for (const { name, start, end, isVariable } of hasValue ? locatePlaceholders(text) : []) {
      const look = hasValue?.(name) ? LOOKS.variable : isVariable && LOOKS.unfilled
      if (look) marks.push(look.range(from + start, from + end))
    }
  }
  return Decoration.set(marks, true)
})

function linesIn(doc: Text, from: number, to: number): { from: number; text: string }[] {
  const [first, last] = [doc.lineAt(from).number, doc.lineAt(to).number]
  return Array.from({ length: last - first + 1 }, (_, place) => doc.line(first + place))
}

/** The style sheet draws its words, so that they are not selected, copied or read as part of the text. */
class Removed extends WidgetType {
  constructor(private readonly text: string) {
    super()
  }

  override eq(other: Removed): boolean {
    return other.text === this.text
  }

  override ignoreEvent(): boolean {
    return false
  }

  toDOM(): HTMLElement {
    const element = document.createElement('del')
    const text = head(this.text, MAX_REMOVED)

    element.dataset.text = text.trim() ? text : text.replaceAll('\n', '↵')
    return element
  }
}

interface MarkLayer {
  readonly field: StateField<DecorationSet>
  readonly show: (marks: Range<Decoration>[]) => StateEffect<unknown>
}

/** Marks that move with the text until they are replaced. */
function markLayer(): MarkLayer {
  const replace = StateEffect.define<DecorationSet>()
  const field = StateField.define<DecorationSet>({
    create: () => Decoration.none,
    update: (marks, { effects, changes }) =>
      effects.find((effect) => effect.is(replace))?.value ?? marks.map(changes),
    provide: (own) => EditorView.decorations.from(own),
  })

  return { field, show: (marks) => replace.of(Decoration.set(marks, true)) }
}

const [changed, found] = [markLayer(), markLayer()]

export const marks = [structure, found.field, changed.field]

export function markChanges(doc: Text, since: string | undefined): StateEffect<unknown> {
  const changes = since === undefined ? [] : textChanges(since, doc.toString())
  const lines = changes.flatMap(({ from, to }) => linesIn(doc, from, Math.max(from, to - 1)))

  return changed.show([
    ...Array.from(new Set(lines.map(({ from }) => from)), (from) => LOOKS.changedLine.range(from)),
    ...changes.flatMap(({ from, to, removed }) => [
      ...(removed
        ? [Decoration.widget({ widget: new Removed(removed), side: -1 }).range(from)]
        : []),
      ...(to > from ? [LOOKS.added.range(from, to)] : []),
    ]),
  ])
}

/** Where the first change after `place` begins, or else the first of all. */
export function nextChange({ state }: EditorView, place: number): number | undefined {
  const starts: number[] = []

  state.field(changed.field).between(0, state.doc.length, (from, _, look) => {
    if (look !== LOOKS.changedLine) starts.push(from)
  })
  starts.sort((a, b) => a - b)
  return starts.find((start) => start > place) ?? starts[0]
}

export function markMatches(matches: readonly Mark[]): StateEffect<unknown> {
  return found.show(
    matches.map(({ start, end, isCurrent }) =>
      (isCurrent ? LOOKS.currentMatch : LOOKS.match).range(start, end),
    ),
  )
}
