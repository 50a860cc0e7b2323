import type * as z from 'zod'
import type { Config, LogEvent } from '../log/events'
import type { State } from './state'

/** A plugin's own part of the state. */
export interface Slice<T> {
  of(state: State): T
  apply(state: State, event: LogEvent): void
  copy(from: State, to: State): void
}

/** `reduce` updates the value in place, after the core has folded the same event. The value is plain data. */
export function defineSlice<T>(
  initial: () => T,
  reduce: (value: T, event: LogEvent, state: State) => void,
): Slice<T> {
  const values = new WeakMap<State, T>()
  const of = memoize(initial, values)

  return {
    of,
    apply: (state, event) => reduce(of(state), event, state),
    copy: (from, to) => values.set(to, structuredClone(of(from))),
  }
}

/** A plugin's settings: one key of the agent file, parsed once for each change of the agent. */
export function defineSettings<T>(key: string, schema: z.ZodType<T>): (state: State) => T {
  const parse = memoize((config: Config) => schema.parse(config[key]))
  return (state) => parse(state.config)
}

/** Computes once for each object, and forgets when the object goes. */
export function memoize<K extends object, V>(
  compute: (key: K) => V,
  values = new WeakMap<K, V>(),
): (key: K) => V {
  return (key) => {
    const known = values.get(key)
    if (known !== undefined) return known

    const value = compute(key)
    values.set(key, value)
    return value
  }
}
