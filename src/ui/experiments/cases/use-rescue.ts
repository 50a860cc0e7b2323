import { useEffect } from 'react'
import * as z from 'zod'
import { listOf } from '../../../experiments/workbench/case-fields'
import type { Case } from '../../../formats/case'
import { stringifyJson, tryJson } from '../../../lib/json'
import { jsonObjectSchema } from '../../../log/request'
import { rescue, takeRescued } from '../../base/prompt-editor/rescue'
import { isSaved, useWorkbench } from '../use-experiment'
import { currentCases } from './case-changes'

/** A list of cases, with `null` for each that has not changed. */
const changesSchema = z.array(jsonObjectSchema.nullable())

/** Keeps the cases that are not yet stored when the page closes, and puts them in when it opens again. */
export function useRescue(id: string, isReadOnly: boolean): void {
  useEffect(() => {
    if (isReadOnly) return

    const place = `${id} cases`
    /** The lists that the database may have. */
    let replaced: Case[][] = []

    const unsubscribe = useWorkbench.subscribe(({ editing }, { editing: old }) => {
      if (old && editing?.experiment.cases !== old.experiment.cases)
        replaced = [...(isSaved() ? [] : replaced), listOf(old.experiment)]
    })

    const keep = (): void => {
      const cases = currentCases()
      if (isSaved() || replaced.length === 0) return

      const changes = cases.map((one, row) =>
        replaced.every((list) => list[row] === one) ? null : one,
      )
      rescue(
        place,
        stringifyJson(changes),
        replaced.map((list) => stringifyJson(list)),
      )
    }

    const stored = currentCases()
    const rescued = changesSchema.safeParse(
      tryJson(takeRescued(place, stringifyJson(stored)) ?? ''),
    )
    const cases = rescued.data?.map((one, row) => one ?? stored[row] ?? {})
    if (cases) useWorkbench.getState().editing?.change({ cases })

    addEventListener('pagehide', keep)
    return () => {
      unsubscribe()
      removeEventListener('pagehide', keep)
    }
  }, [id, isReadOnly])
}
