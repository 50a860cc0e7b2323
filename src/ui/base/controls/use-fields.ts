import { useState } from 'react'
import { sameJson } from '../../../lib/json'

/** The props that tie a control to one field of a form. */
export type Bind<T> = <K extends keyof T>(
  key: K,
) => { value: T[K]; onChange: (value: T[K]) => void }

export function binder<T>(values: T, change: (changes: Partial<T>) => void): Bind<T> {
  return (key) => ({
    value: values[key],
    onChange(value) {
      const changes: Partial<T> = {}
      changes[key] = value
      change(changes)
    },
  })
}

export interface Fields<T> {
  readonly values: T
  readonly isDirty: boolean
  readonly bind: Bind<T>
  change(changes: Partial<T>): void
}

/** The state of a form that is saved as a whole. */
export function useFields<T>(initial: () => T): Fields<T> {
  const [first] = useState(initial)
  const [values, setValues] = useState(first)
  const isDirty = !sameJson(first, values)
  const change = (changes: Partial<T>): void => setValues((old) => ({ ...old, ...changes }))

  return { values, isDirty, change, bind: binder(values, change) }
}
