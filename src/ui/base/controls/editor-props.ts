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
