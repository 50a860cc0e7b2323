import {
  type CaseShape,
  isSameName,
  namesOf,
  withValue,
} from '../../../experiments/workbench/case-fields'
import type { Case, LongCase } from '../../../formats/case'
import { asText } from '../../../tools/output'

/** A table with many columns shows those that nothing uses only up to so many fields. */
const MOST_FIELDS = 4

/** One field of a case's cell. */
export interface Line {
  /** Its name for a screen reader, without its case. */
  readonly name: string
  /** What stands before it. */
  readonly label?: string
  readonly placeholder?: string
  readonly text: string
  /** Its place among the turns, if it is one. */
  readonly turn?: number
  readonly withText: (text: string) => Case
}

/** The fields of a case's cell, and the number of its values that have none. */
export function linesOf(
  written: Case,
  long: LongCase,
  shape: CaseShape,
): { lines: Line[]; hidden: number } {
  const { vars, history = [], turns, user } = long
  const names = namesOf(long, shape)
  const needed = namesOf({ ...long, vars: {} }, shape).length
  const shown = names.slice(0, Math.max(needed, MOST_FIELDS))

  const values = shown.map((name): Line => {
    const isMessage =
      !turns && !user && !shape.fillsCommand && isSameName(name, shape.message ?? '')
    const placeholder = history.length > 0 ? 'Optional: a next message' : 'Type a message'

    return {
      ...(isMessage ? { name: 'Message', placeholder } : { name, label: name }),
      text: asText(vars[name] ?? ''),
      withText: (text) => withValue(written, name, text),
    }
  })

  const said = (turns ?? []).map(
    (text, turn, all): Line => ({
      ...{ text, turn },
      name: `Turn ${turn + 1}`,
      label: String(turn + 1),
      placeholder: turn === 0 ? 'The first message' : 'Or Enter for the next case',
      withText: (typed) => ({ ...written, turns: all.with(turn, typed) }),
    }),
  )

  const goal: Line | undefined = user && {
    name: 'Goal',
    label: 'Simulated user',
    placeholder: 'What they want and know',
    text: user.goal,
    withText: (text) => ({ ...written, user: { ...user, goal: text } }),
  }

  return {
    lines: [...said, ...(goal ? [goal] : []), ...values],
    hidden: names.length - shown.length,
  }
}
