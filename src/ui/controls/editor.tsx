import { lazy, type ReactNode, Suspense } from 'react'

const CodeEditor = lazy(async () => ({ default: (await import('./code-editor')).CodeEditor }))

export interface EditorProps {
  readonly label: string
  readonly value: string
  /** With none, it is plain text. */
  readonly language?: 'json' | 'javascript'
  /** Marked at its line. */
  readonly problem?: { readonly message: string; readonly line?: number }
  readonly placeholder?: string
  readonly onChange: (value: string) => void
  readonly onBlur?: () => void
}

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
