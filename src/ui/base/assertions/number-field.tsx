import type { ReactNode } from 'react'
import type { Labelled } from '../controls/fields'

/** A number after its label. It is a text field, since it also takes a `{{name}}`. */
export function NumberField({
  label,
  onChange,
  ...input
}: Omit<Labelled<string>, 'hint'> & { readonly placeholder?: string }): ReactNode {
  return (
    <label className="row number-field">
      {label}
      <input autoComplete="off" onChange={(event) => onChange(event.target.value)} {...input} />
    </label>
  )
}
