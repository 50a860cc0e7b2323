import type { Text } from '@codemirror/state'
import { EditorView } from '@codemirror/view'
import { X } from 'lucide-react'
import {
  type KeyboardEvent,
  type ReactNode,
  useEffect,
  useEffectEvent,
  useRef,
  useState,
} from 'react'
import { findText, type TextRange } from '../../../lib/find-text'
import { Button, IconButton } from '../controls/button'
import { FindBar, useFind } from '../controls/find-bar'
import { markMatches } from './marks'

interface FindProps {
  readonly view: EditorView
  readonly doc: Text
  /** Counts up each time that the user asks to find, which puts the caret in the field. */
  readonly asked: number
  readonly onClose: () => void
}

function textsOf(doc: Text): [string, string][] {
  return [['', doc.toString()]]
}

export function FindReplace({ view, doc, asked, onClose }: FindProps): ReactNode {
  const find = useFind(doc, textsOf)
  const [insert, setInsert] = useState('')
  const bar = useRef<HTMLElement>(null)
  const { current, marks } = find.found
  // The matches lag a keystroke behind for a moment, and would then point at other text.
  const isCurrent = (): boolean => view.state.doc === doc

  const show = useEffectEvent((found: typeof marks) => {
    if (!isCurrent()) return

    view.dispatch({ effects: markMatches(found.get('') ?? []) })
    if (current && !view.hasFocus)
      view.dispatch({ effects: EditorView.scrollIntoView(current.start, { yMargin: 60 }) })
  })

  const begin = useEffectEvent((_asked: number) => {
    const { from, to } = view.state.selection.main
    const selected = view.state.sliceDoc(from, to)
    const input = bar.current?.querySelector('input')

    if (selected && !selected.includes('\n')) find.ask(selected)
    input?.focus()
    input?.select()
  })

  useEffect(() => show(marks), [marks])
  useEffect(() => begin(asked), [asked])
  useEffect(() => () => view.dispatch({ effects: markMatches([]) }), [view])

  const replace = (ranges: readonly TextRange[]): void => {
    if (isCurrent())
      view.dispatch({ changes: ranges.map(({ start, end }) => ({ from: start, to: end, insert })) })
  }

  const replaceCurrent = (): void => {
    if (!current) return

    replace([current])
    // A replacement may hold what is looked for, and is not to be replaced in turn.
    find.move(findText([['', insert]], find.query).length)
  }

  const close = (): void => {
    if (current && isCurrent())
      view.dispatch({ selection: { anchor: current.start, head: current.end } })
    view.focus()
    onClose()
  }

  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === 'Escape') close()
  }

  return (
    <search ref={bar} className="prompt-find" data-takes-escape onKeyDown={onKeyDown}>
      <FindBar label="Find in the prompt" find={find} />
      <IconButton icon={X} label="Close find" onClick={close} />
      {!view.state.readOnly && (
        <div className="value-find">
          <input
            aria-label="Replace with"
            placeholder="Replace with"
            value={insert}
            onChange={(event) => setInsert(event.target.value)}
            onKeyDown={({ key, ctrlKey, metaKey }) =>
              key === 'Enter' && !ctrlKey && !metaKey && replaceCurrent()
            }
          />
          <Button look="quiet" repeats onClick={replaceCurrent}>
            Replace
          </Button>
          <Button look="quiet" onClick={() => replace(findText(textsOf(doc), find.query))}>
            Replace all
          </Button>
        </div>
      )}
    </search>
  )
}
