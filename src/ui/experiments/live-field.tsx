import { type ComponentProps, type ReactNode, useState } from 'react'
import { EditorField, type Labelled, TextField } from '../base/controls/fields'
import { useProblem } from '../base/controls/problem'
import { readJson, readNumber, toJson } from '../base/format'
import { useUnsavedEdit } from '../base/stores/unsaved'

/** `onChange` gets each change. What it throws is shown, and the text stays as typed. */
interface Live<T> extends Labelled<T> {
  readonly placeholder?: string
}

/** Keeps what is typed while it is not yet something that can be saved. */
export function useLiveText(
  saved: string,
  save: (text: string) => void,
): { value: string; problem: ReactNode; onChange: (text: string) => void; onBlur: () => void } {
  const [typed, setTyped] = useState<string>()
  const [problem, guard] = useProblem()
  useUnsavedEdit(Boolean(problem))

  return {
    problem,
    value: typed ?? saved,
    onBlur: () => problem || setTyped(undefined),
    onChange(text) {
      setTyped(text)
      void guard(() => save(text))
    },
  }
}

export function LiveText({
  value,
  onChange,
  ...field
}: Live<string> & Pick<ComponentProps<'input'>, 'type' | 'step'>): ReactNode {
  const { problem, ...text } = useLiveText(value, onChange)

  return (
    <>
      <TextField {...field} {...text} />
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
  const { problem, ...text } = useLiveText(toJson(value), (typed) =>
    onChange(readJson(field.label, typed)),
  )

  return (
    <>
      <EditorField language="json" {...field} {...text} />
      {problem}
    </>
  )
}
