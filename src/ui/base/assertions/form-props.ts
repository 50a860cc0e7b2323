import type { ReactNode } from 'react'
import type { AssertionForm, KnownTool } from '../../../experiments/workbench/assertion-form'
import type { FieldName } from '../../../experiments/workbench/assertion-problems'

/** What the fields of each type of assertion are given. */
export interface FormProps {
  readonly form: AssertionForm
  /** Absent where they are not known. */
  readonly tools: readonly KnownTool[] | undefined
  readonly change: (changes: Partial<AssertionForm>) => void
  /** What is wrong in a field, to stand under it. */
  readonly problemIn: (field: FieldName) => ReactNode
}
