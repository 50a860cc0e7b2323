import type { ReactNode } from 'react'
import type { FreeGrade } from '../../../cause/expected/free-grade'
import type { Assertion } from '../../../formats/assertion'
import type { Marked } from '../../../formats/experiment-file'
import { useGrade } from './use-grade'

export const ALREADY_MET = 'This run already meets that, so there is no cause to find.'

const WORDS: Record<FreeGrade, string> = {
  fails: 'This run fails that.',
  passes: ALREADY_MET,
  'needs-judge': 'A judge will check this run first. Each verdict is one more request.',
}

interface OutcomeProps {
  readonly marked: Marked
  readonly assert: Assertion[]
}

/** Says whether the run fails the assertions, as it should. */
export function Outcome({ marked, assert }: OutcomeProps): ReactNode {
  const found = useGrade(marked, assert)
  const isAmiss = found && ('problem' in found || found.grade === 'passes')

  return (
    <output
      aria-label="This run"
      aria-busy={!found || found.isStale}
      className={isAmiss ? 'problem' : 'muted'}
    >
      {found ? ('problem' in found ? found.problem : WORDS[found.grade]) : 'Checking this run…'}
    </output>
  )
}
