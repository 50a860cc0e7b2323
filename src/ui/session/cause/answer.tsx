import type { ReactNode } from 'react'
import { describeCause } from '../../../cause/search/describe-cause'
import { oneLine } from '../../../lib/shorten'
import { textOf } from '../../../log/message'
import { glance } from '../../../trace/call-text'
import { argumentsOf } from '../../../trace/calls'
import { contentAt, type RequestSpan } from '../../../trace/span'
import { selectSpan, useView } from '../../base/stores/session'
import { Plot } from './plot'
import type { InvestigationProps } from './shown'

const DEED_CHARS = 140

interface AnswerProps extends InvestigationProps {
  readonly isSearching: boolean
}

/** What the search has found. While it runs, that is only the plot. */
export function Answer({ investigation: { cause }, isSearching }: AnswerProps): ReactNode {
  const { headline, details } = describeCause(cause)
  const plot = (cause.runs > 0 || isSearching) && <Plot cause={cause} isSearching={isSearching} />
  const isUntried =
    cause.verdict === 'unsure' && cause.doubt.kind === 'too-few-runs' && cause.runs === 0

  if (isSearching || isUntried) return plot

  return (
    <div className="cause-answer">
      <output aria-label="Cause found">
        {cause.verdict === 'step' ? (
          <DecisiveStep step={cause.step} headline={headline} />
        ) : (
          <b>{headline}</b>
        )}
      </output>
      <p>{details.join(' ')}</p>
      {plot}
    </div>
  )
}

interface StepProps {
  readonly step: number
  readonly headline: string
}

function DecisiveStep({ step, headline }: StepProps): ReactNode {
  const request = useView().trace.steps[step - 1]?.request
  if (!request) return <b>{headline}</b>

  return (
    <>
      <button
        type="button"
        className="step-link"
        title="Select it"
        onClick={() => selectSpan(request.calls[0] ?? request)}
      >
        {headline}
      </button>{' '}
      <Deed request={request} />
    </>
  )
}

function Deed({ request }: { readonly request: RequestSpan }): ReactNode {
  const [call, ...others] = request.calls
  const text = textOf(contentAt(request, Infinity)?.content ?? [])
  if (!call) return <>It replied “{oneLine(text, DEED_CHARS)}”</>

  return (
    <>
      It called <b>{call.start.data.name}</b>{' '}
      <code>{oneLine(glance(argumentsOf(call, Infinity)), DEED_CHARS)}</code>
      {others.length > 0 && `, and ${others.length} more`}
    </>
  )
}
