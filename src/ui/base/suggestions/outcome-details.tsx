import type { ReactNode } from 'react'
import type { Outcome } from '../../../cause/fix/findings'
import { describeCaveats } from '../../../cause/fix/wording'
import { Button } from '../controls/button'

interface DetailsProps {
  readonly outcome: Outcome
  readonly onOpen: (key: string) => void
}

/** A typical run, which shows how a variant passes or fails, and what its counts leave out. */
export function OutcomeDetails({ outcome, onOpen }: DetailsProps): ReactNode {
  const { example } = outcome

  return (
    <>
      {example && (
        <div className="row typical-run">
          <small className="grow muted">
            A typical run {example.status === 'pass' ? 'passes' : 'fails'}, and calls{' '}
            {example.toolPath ? <code>{example.toolPath}</code> : 'no tool'}.{' '}
            {example.output.trim() !== '' && <q>{example.output}</q>}
          </small>
          <Button look="quiet" aria-label="Open this run" onClick={() => onOpen(example.key)}>
            Open
          </Button>
        </div>
      )}
      {describeCaveats(outcome).map((caveat) => (
        <small key={caveat} className="caveat prose">
          {caveat}
        </small>
      ))}
    </>
  )
}
