import { lazy, type ReactNode, Suspense } from 'react'

const JsonEditor = lazy(async () => ({ default: (await import('./json-editor')).JsonEditor }))

export interface EditorProps {
  readonly label: string
  readonly value: string
  readonly onChange: (value: string) => void
  readonly onBlur?: () => void
}

export function Editor({ json, ...props }: EditorProps & { readonly json?: boolean }): ReactNode {
  const { label, value, onChange, onBlur } = props

  if (!json) {
    return (
      <textarea
        aria-label={label}
        dir="auto"
        value={value}
        onBlur={onBlur}
        onChange={(e) => onChange(e.target.value)}
      />
    )
  }
  return (
    <Suspense fallback={<pre className="json-editor">{value}</pre>}>
      <JsonEditor {...props} />
    </Suspense>
  )
}
