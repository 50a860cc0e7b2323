import { type ComponentProps, type ReactNode, useState } from 'react'
import { messageOf } from '../../lib/errors'
import { EditorField, type Labelled, TextField } from '../base/controls/fields'
import { Problem } from '../base/controls/problem'
import { readJson, readNumber, toJson } from '../base/format'
import { useUnsavedEdit } from '../base/stores/unsaved'

/** `onChange` gets each change. What it throws is shown, and the text stays as typed. */
interface Live<T> extends Labelled<T> {
  readonly placeholder?: string
}

interface Typed {
  readonly text: string
  readonly problem?: string
  /** The saved text that it stands for, which is known from the next render on. */
  readonly saved?: string
}

interface LiveState {
  readonly value: string
  readonly problem: ReactNode
  readonly onChange: (text: string) => void
  /** Shows the saved text again. */
  readonly reset: () => void
}

/**
 * Keeps text as it was typed, with any problem, until something else changes what is saved. Tidying
 * it when the field loses the focus would move the control that is being pressed.
 */
export function useLiveText(saved: string, save: (text: string) => void, name?: string): LiveState {
  const [typed, setTyped] = useState<Typed>()
  const reset = (): void => setTyped(undefined)
  useUnsavedEdit(Boolean(typed?.problem), { name, onDiscard: reset })

  if (typed && typed.saved === undefined) setTyped({ ...typed, saved })
  else if (typed && typed.saved !== saved) reset()

  return {
    reset,
    value: typed?.text ?? saved,
    problem: typed?.problem && <Problem>{typed.problem}</Problem>,
    onChange(text) {
      try {
        save(text)
        setTyped({ text })
      } catch (error) {
        setTyped({ text, problem: messageOf(error) })
      }
    },
  }
}

export function LiveText({
  value,
  onChange,
  ...field
}: Live<string> & Pick<ComponentProps<'input'>, 'type' | 'step'>): ReactNode {
  const { problem, reset, ...text } = useLiveText(value, onChange, field.label)

  return (
    <>
      <TextField {...field} {...text} onBlur={() => problem || reset()} />
      {problem}
    </>
  )
}

export function LiveNumber({ value, onChange, ...field }: Live<number | undefined>): ReactNode {
  return (
    <LiveText
      type="number"
      step="any"
      value={String(value ?? '')}
      onChange={(text) => onChange(readNumber(text))}
      {...field}
    />
  )
}

export function LiveJson({ value, onChange, ...field }: Live<unknown>): ReactNode {
  const { problem, reset, ...text } = useLiveText(
    toJson(value),
    (typed) => onChange(readJson(field.label, typed)),
    field.label,
  )

  return (
    <>
      <EditorField language="json" {...field} {...text} />
      {problem}
    </>
  )
}
