import { useEffect, useEffectEvent, useState } from 'react'
import type { FreeGrade } from '../../../cause/expected/free-grade'
import type { Assertion } from '../../../formats/assertion'
import type { Marked } from '../../../formats/experiment-file'
import { messageOf } from '../../../lib/errors'
import { stringifyJson } from '../../../lib/json'
import { experimentService } from '../../base/stores/experiments'

const TYPING_PAUSE_MS = 120

/** Rejects if the assertions cannot be checked as they are written. */
export async function gradeNow(marked: Marked, assert: Assertion[]): Promise<FreeGrade> {
  return (await experimentService()).fromSession.gradeForFree(marked, assert)
}

type Graded = { readonly grade: FreeGrade } | { readonly problem: string }

/** How the run does on the assertions. While they are being typed, this gives the last answer, as `isStale`. */
export function useGrade(
  marked: Marked,
  assert: Assertion[],
): (Graded & { readonly isStale: boolean }) | undefined {
  const [found, setFound] = useState<Graded & { readonly key: string }>()
  const key = stringifyJson([marked, assert])

  const ask = useEffectEvent(
    (): Promise<Graded> =>
      gradeNow(marked, assert).then(
        (grade) => ({ grade }),
        (error) => ({ problem: messageOf(error) }),
      ),
  )

  useEffect(() => {
    let isWanted = true
    const timer = setTimeout(async () => {
      const graded = await ask()
      if (isWanted) setFound({ ...graded, key })
    }, TYPING_PAUSE_MS)

    return () => {
      isWanted = false
      clearTimeout(timer)
    }
  }, [key])

  return found && { ...found, isStale: found.key !== key }
}
