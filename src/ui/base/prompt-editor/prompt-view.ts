import { history, historyKeymap, insertNewline, standardKeymap } from '@codemirror/commands'
import {
  Compartment,
  EditorState,
  type Extension,
  StateEffect,
  type Text,
  Transaction,
} from '@codemirror/state'
import {
  EditorView,
  highlightSpecialChars,
  keymap,
  placeholder,
  type ViewUpdate,
} from '@codemirror/view'
import { LRUCache } from 'lru-cache'
import { placeholdersIn } from '../../../agent/prompt'
import { changeBetween } from '../../../lib/text-changes'
import { beforeGoingOn } from '../stores/unsaved'
import { fromShown, toShown } from './line-ends'
import { markChanges, marks, nextChange, variableCheck } from './marks'
import type { PromptEditorProps } from './props'
import { rescue, takeRescued } from './rescue'

const PAUSE_MS = 350

/** A text that was handed on this long ago has reached the database. */
const STORED_MS = 5000

/** The editors that have left the screen, with their undo history and their place. */
const closed = new LRUCache<string, { state: EditorState; scroll: StateEffect<unknown> }>({
  max: 100,
})

const options = new Compartment()

export interface ViewProps extends PromptEditorProps {
  /** Gets the text as it is shown, at each keystroke. */
  readonly onType: (doc: Text) => void
  readonly onFind: () => boolean
}

/** CodeMirror, as the owner of a text while it is typed. */
export class PromptView {
  readonly view: EditorView
  readonly #closing = new AbortController()
  #props: ViewProps
  #pause: ReturnType<typeof setTimeout> | undefined
  /** It holds text that `onChange` has not had. */
  #isAhead = false
  /** The values that were typed over a moment ago. */
  #replaced: { text: string; time: number }[] = []
  #configured = ''
  #marked: { doc?: Text; since?: string } = {}

  constructor(parent: HTMLElement, props: ViewProps) {
    this.#props = props

    const { signal } = this.#closing
    const doc = toShown(props.value)
    const extensions = this.#extensions()
    const left = closed.get(props.id)
    const kept = left?.state.doc.toString() === doc ? left : undefined

    this.view = new EditorView({
      parent,
      scrollTo: kept?.scroll,
      state:
        kept?.state.update({ effects: StateEffect.reconfigure.of(extensions) }).state ??
        EditorState.create({ doc, extensions }),
    })
    if (props.takesFocus) this.view.focus()
    beforeGoingOn(() => this.save(), signal)
    addEventListener('pagehide', () => this.#rescue(), { signal })
  }

  #extensions(): Extension {
    return [
      // Any other line end is then a character like the rest, and is kept.
      EditorState.lineSeparator.of('\n'),
      EditorView.clipboardInputFilter.of((text) => text.replace(/\r\n?/g, '\n')),
      EditorView.lineWrapping,
      EditorView.perLineTextDirection.of(true),
      highlightSpecialChars(),
      history(),
      marks,
      options.of([]),
      keymap.of([
        { key: 'Enter', run: insertNewline, shift: insertNewline },
        { key: 'Mod-f', run: () => this.#props.onFind() },
        ...standardKeymap,
        ...historyKeymap,
      ]),
      EditorView.updateListener.of((update) => this.#follow(update)),
    ]
  }

  /** Takes the props of a render. Unless `keepsText`, or the user is typing, their value is shown. */
  update(props: ViewProps, keepsText: boolean): void {
    this.#props = props

    const { id, value, isReadOnly, isImmediate } = props
    this.#configure()
    if (!this.#isAhead && !keepsText) this.#show(value, 'outside')
    if (this.#pause === undefined) this.#markChanges()

    const rescued = isReadOnly || isImmediate ? undefined : takeRescued(id, value)
    if (rescued !== undefined) this.#show(rescued, 'user')
  }

  save(): void {
    if (!this.#isAhead) return

    const { value, onChange } = this.#props
    const text = this.#text()
    this.#isAhead = false
    this.#replaced = [...this.#recentlyReplaced(), { text: value, time: Date.now() }]
    onChange(text)
  }

  goToLine(line: number): void {
    const { doc } = this.view.state
    this.#goTo(doc.line(Math.min(line, doc.lines)).from, 'start')
  }

  goToNextChange(): void {
    const place = nextChange(this.view, this.view.state.selection.main.head)
    if (place !== undefined) this.#goTo(place, 'center')
  }

  close(): void {
    this.save()
    clearTimeout(this.#pause)
    closed.set(this.#props.id, { state: this.view.state, scroll: this.view.scrollSnapshot() })
    this.#closing.abort()
    this.view.destroy()
  }

  /** Only if something is new: any update puts the editor's selection over one that the browser has just made. */
  #configure(): void {
    const { label, value, isReadOnly = false, placeholder: hint, hasValue } = this.#props
    const filled = hasValue && placeholdersIn(value).map(hasValue)
    const configured = JSON.stringify([label, isReadOnly, hint, filled])
    if (configured === this.#configured) return

    this.#configured = configured
    this.view.dispatch({
      effects: options.reconfigure([
        EditorState.readOnly.of(isReadOnly),
        EditorView.contentAttributes.of({ 'aria-label': label, tabindex: '0' }),
        hint ? placeholder(hint) : [],
        hasValue ? variableCheck.of((name) => this.#props.hasValue?.(name) ?? false) : [],
      ]),
    })
  }

  #goTo(anchor: number, y: 'start' | 'center'): void {
    this.view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y }) })
    this.view.focus()
  }

  #text(): string {
    return fromShown(this.view.state.doc.toString(), this.#props.value)
  }

  /** A text from outside is not handed back, and is not the user's to undo. */
  #show(text: string, origin: 'outside' | 'user'): void {
    const [before, after] = [this.view.state.doc.toString(), toShown(text)]
    if (before === after) return

    this.view.dispatch({
      changes: changeBetween(before, after),
      annotations: [
        Transaction.remote.of(origin === 'outside'),
        Transaction.addToHistory.of(origin === 'user'),
      ],
    })
  }

  #follow({ docChanged, state, transactions }: ViewUpdate): void {
    if (!docChanged) return

    this.#props.onType(state.doc)
    if (transactions.every((made) => made.annotation(Transaction.remote))) return

    this.#isAhead = true
    if (this.#props.isImmediate) this.save()

    clearTimeout(this.#pause)
    this.#pause = setTimeout(() => {
      // The marks get a task of their own, since saving may draw the whole screen.
      this.#pause = setTimeout(() => this.#settle())
      this.save()
    }, PAUSE_MS)
  }

  #settle(): void {
    this.#pause = undefined
    this.#markChanges()
  }

  #markChanges(): void {
    const { doc } = this.view.state
    const { since } = this.#props
    if (doc === this.#marked.doc && since === this.#marked.since) return

    this.#marked = { doc, since }
    this.view.dispatch({ effects: markChanges(doc, since && toShown(since)) })
  }

  #recentlyReplaced(): { text: string; time: number }[] {
    if (this.#props.isImmediate) return []
    return this.#replaced.filter(({ time }) => time > Date.now() - STORED_MS)
  }

  #rescue(): void {
    this.save()

    const over = this.#recentlyReplaced().map(({ text }) => text)
    if (over.length > 0) rescue(this.#props.id, this.#text(), over)
  }
}
