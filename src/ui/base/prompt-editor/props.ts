import type { ReactNode } from 'react'

export interface PromptEditorProps {
  readonly label: string
  /** Names the text for good. Its undo history is kept under this, and so is what a reload cut off. */
  readonly id: string
  readonly value: string
  /**
   * Gets the text when typing pauses, and before the user runs anything or leaves. It must change
   * `value` at once, or throw: then the reason is shown, and the text stays as typed.
   */
  readonly onChange: (text: string) => void
  /** `onChange` gets each keystroke, for an owner that decides by itself when to save. */
  readonly isImmediate?: boolean
  readonly isReadOnly?: boolean
  /** It gets the caret as it appears. */
  readonly takesFocus?: boolean
  /** An earlier text, from which the changes are marked. */
  readonly since?: string
  /** Without it, double braces are plain text. */
  readonly hasValue?: (variable: string) => boolean
  readonly placeholder?: string
  /** `full` fills its parent. `field` is a box that grows with its text. `bare` is that with no toolbar. */
  readonly look?: 'full' | 'field' | 'bare'
  /** Goes at the start of the toolbar. */
  readonly tools?: ReactNode
  readonly onFocus?: () => void
  readonly onBlur?: () => void
}
