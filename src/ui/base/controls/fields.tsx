import { type ComponentProps, type ReactNode, useId } from 'react'
import { Editor } from './editor'
import type { EditorProps } from './editor-props'

export interface Labelled<T> {
  readonly label: string
  readonly hint?: ReactNode
  readonly value: T
  readonly onChange: (value: T) => void
}

type TextFieldProps = Labelled<string> & Omit<ComponentProps<'input'>, 'value' | 'onChange'>

export function TextField({ label, hint, onChange, ...input }: TextFieldProps): ReactNode {
  const id = useId()

  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <input id={id} autoComplete="off" onChange={(e) => onChange(e.target.value)} {...input} />
      <Hint>{hint}</Hint>
    </div>
  )
}

export function EditorField({ hint, ...editor }: EditorProps & Labelled<string>): ReactNode {
  return (
    <div className="field">
      <span>{editor.label}</span>
      <Editor {...editor} />
      <Hint>{hint}</Hint>
    </div>
  )
}

interface SelectProps<T> extends Labelled<T> {
  readonly options: readonly T[]
  readonly nameOf?: (option: T) => string
}

export function Select<T extends string>({
  label,
  value,
  options,
  onChange,
  nameOf = String,
}: Omit<SelectProps<T>, 'hint'>): ReactNode {
  return (
    <select
      aria-label={label}
      value={value}
      onChange={(e) => onChange(options[e.target.selectedIndex] ?? value)}
    >
      {options.map((option) => (
        <option key={option} value={option}>
          {nameOf(option)}
        </option>
      ))}
    </select>
  )
}

export function SelectField<T extends string>({ hint, ...select }: SelectProps<T>): ReactNode {
  return (
    <div className="field">
      <span>{select.label}</span>
      <Select {...select} />
      <Hint>{hint}</Hint>
    </div>
  )
}

export function Check({
  label,
  hint,
  value,
  onChange,
}: Labelled<boolean> & { readonly hint?: string }): ReactNode {
  return (
    <label className="check" title={hint}>
      <input type="checkbox" checked={value} onChange={(e) => onChange(e.target.checked)} />
      {label}
    </label>
  )
}

function Hint({ children }: { readonly children: ReactNode }): ReactNode {
  return children && <small className="muted">{children}</small>
}
