import { lazy, type ReactNode, Suspense } from 'react'
import type { EditorProps } from './editor-props'

const CodeEditor = lazy(async () => ({ default: (await import('./code-editor')).CodeEditor }))

export function Editor(props: EditorProps): ReactNode {
  const { label, value, language, placeholder, onChange, onBlur } = props

  if (!language) {
    return (
      <textarea
        aria-label={label}
        dir="auto"
        onChange={(e) => onChange(e.target.value)}
        {...{ value, placeholder, onBlur }}
      />
    )
  }
  return (
    <Suspense fallback={<pre className="code-editor">{value}</pre>}>
      <CodeEditor {...props} />
    </Suspense>
  )
}
