export interface EditorProps {
  readonly label: string
  readonly value: string
  /** With no language, the editor is a plain text area. */
  readonly language?: 'json' | 'javascript'
  /** Marked at its line. */
  readonly problem?: { readonly message: string; readonly line?: number }
  readonly placeholder?: string
  readonly onChange: (value: string) => void
  readonly onBlur?: () => void
}
