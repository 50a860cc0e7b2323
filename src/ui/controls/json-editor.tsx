import { json } from '@codemirror/lang-json'
import { syntaxHighlighting } from '@codemirror/language'
import { classHighlighter } from '@lezer/highlight'
import CodeMirror, { EditorView } from '@uiw/react-codemirror'
import { type ReactNode, useMemo } from 'react'
import type { EditorProps } from './editor'

const SETUP = {
  lineNumbers: false,
  foldGutter: false,
  highlightActiveLine: false,
  syntaxHighlighting: false,
  drawSelection: false,
  autocompletion: false,
  highlightSelectionMatches: false,
}

export function JsonEditor({ label, value, onChange, onBlur }: EditorProps): ReactNode {
  const extensions = useMemo(
    () => [
      json(),
      syntaxHighlighting(classHighlighter),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ 'aria-label': label }),
    ],
    [label],
  )

  return (
    <CodeMirror
      className="json-editor"
      theme="none"
      basicSetup={SETUP}
      indentWithTab={false}
      {...{ value, extensions, onChange, onBlur }}
    />
  )
}
