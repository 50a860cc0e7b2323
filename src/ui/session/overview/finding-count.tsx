import type { ReactNode } from 'react'
import { useOverview } from './use-overview'

/** For the Overview tab, so that findings are noticed while another view is shown. */
export function FindingCount(): ReactNode {
  const { findings } = useOverview()
  const hasFailure = findings.some(({ isFailure }) => isFailure)

  return (
    findings.length > 0 && (
      <span aria-hidden className={hasFailure ? 'problem' : undefined} title="Findings">
        {' '}
        {findings.length}
      </span>
    )
  )
}
