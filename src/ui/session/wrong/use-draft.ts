import { useRef, useState } from 'react'
import * as z from 'zod'
import { expectationSchema, firstExpectation } from '../../../cause/expected/expectation'
import type { Marking } from '../../../cause/expected/marking'
import { asWritten } from '../../../cause/expected/wording'
import { type Assertion, assertionSchema } from '../../../formats/assertion'
import { sameJson, stringifyJson, tryJson } from '../../../lib/json'
import { setDraft, usePreferences } from '../../base/stores/screen'

const draftSchema = z.object({
  expected: expectationSchema,
  /** What stands in the full forms, once the user has gone on to those. */
  assertions: z.array(assertionSchema).optional(),
  fromChoice: z.array(assertionSchema).optional(),
  isInFull: z.boolean().optional(),
})

type Draft = z.infer<typeof draftSchema>

function opening(name: string, marking: Marking, selected: string): Draft {
  const first = firstExpectation(marking, selected)
  const kept = draftSchema.safeParse(tryJson(usePreferences.getState().drafts[name] ?? '')).data
  if (!kept) return { expected: first }

  const isNewSelection = first.choice === 'not-say' && asWritten(selected, marking.answer.text)
  if (!isNewSelection) return kept

  const expected = { ...kept.expected, choice: first.choice, unwanted: first.unwanted }
  return { ...kept, expected, isInFull: false }
}

/** What is written about one place. It is kept under `name`, so that neither closing nor a reload loses it. */
export function useDraft(
  name: string,
  marking: Marking,
  selected: string,
): [draft: Draft, change: (changesTo: (now: Draft) => Partial<Draft>) => void] {
  const [draft, show] = useState(() => opening(name, marking, selected))
  const latest = useRef(draft)

  const change = (changesTo: (now: Draft) => Partial<Draft>): void => {
    latest.current = { ...latest.current, ...changesTo(latest.current) }
    show(latest.current)
    setDraft(name, stringifyJson(latest.current))
  }
  return [draft, change]
}

/** Goes on to the full forms. What an earlier choice put there gives way to `chosen`, and what was written there stays. */
export function inFull(draft: Draft, chosen: Assertion[] | string): Partial<Draft> {
  const { assertions = [], fromChoice = [] } = draft
  const given = typeof chosen === 'string' ? [] : chosen
  if (sameJson(given, fromChoice)) return { isInFull: true }

  const own = assertions.filter((one) => !fromChoice.some((old) => sameJson(one, old)))
  return { isInFull: true, assertions: [...given, ...own], fromChoice: given }
}
