import { dequal } from 'dequal'
import { Check, ChevronLeft, ChevronRight, TriangleAlert, X } from 'lucide-react'
import { memo, type ReactNode } from 'react'
import { type Answer, cellName, hasFailed } from '../../../experiments/workbench/answers'
import { formatCalls } from '../../../trace/call-text'
import { Button, IconButton } from '../../base/controls/button'
import { SimulatedTag } from '../../base/controls/simulated-tag'
import { Markdown } from '../../base/markdown/markdown'
import { AnswerFoot, showSideBySide } from './answer-foot'
import { AnswerText, isLong } from './answer-text'
import { pickRepeat } from './place'
import { WaitingCall } from './waiting-call'

interface CellProps {
  readonly column: string
  readonly row: number
  /** Absent until the worker has given it. */
  readonly answer: Answer | undefined
  /** A long answer is not cut short. */
  readonly isWhole: boolean
  readonly isReadOnly: boolean
}

export const AnswerCell = memo(function AnswerCell(props: CellProps): ReactNode {
  const { answer } = props
  const isEarlier = answer?.earlierVersion !== undefined || answer?.isOutdated

  return (
    <td data-earlier={isEarlier || undefined} aria-busy={answer?.isQueued || undefined}>
      {answer && <Contents {...props} answer={answer} />}
    </td>
  )
}, dequal)

function Contents(props: CellProps & { readonly answer: Answer }): ReactNode {
  const { column, row, answer, isWhole, isReadOnly } = props
  const { result, soFar, refusal, isQueued, isParked } = answer
  const calls = (soFar ?? result)?.calls ?? []

  if (!result && !soFar)
    return refusal ? (
      <p className="reason">{refusal}</p>
    ) : (
      <p className="muted">{isQueued ? 'Waiting…' : 'Not run yet'}</p>
    )

  const isCut = !isWhole && isLong(result ?? { output: soFar?.text ?? '' })

  return (
    <>
      <div className="answer-head">
        <Pager answer={answer} cell={cellName(row, column)} />
        <Age answer={answer} />
        <Grade answer={answer} />
        {calls.length > 0 && <code className="tool-path">{formatCalls(calls)}</code>}
        <SimulatedTag amount={result?.simulated ?? 0} />
      </div>
      {refusal && <p className="reason">{refusal}</p>}
      {result?.reason && !isParked && !refusal && (
        <p className={hasFailed(result) ? 'reason' : 'reason muted'} title={result.reason}>
          {result.reason}
        </p>
      )}

      <div className="answer-text" data-cut={isCut || undefined}>
        {result ? (
          <AnswerText result={result} />
        ) : (
          <Markdown text={soFar?.text ?? ''} isStreaming />
        )}
      </div>
      {isCut && result && (
        <Button look="quiet" className="link" onClick={() => showSideBySide(row, result.key)}>
          Read in full
        </Button>
      )}

      {isParked && result?.waitsFor && (
        <WaitingCall call={result.waitsFor} run={result.key} isReadOnly={isReadOnly} />
      )}
      {result && <AnswerFoot {...props} result={result} />}
    </>
  )
}

/** Says so if what the cell shows is not the finished answer to the experiment as it is now. */
function Age({ answer }: { readonly answer: Answer }): ReactNode {
  const { soFar, earlierVersion, isOutdated, isQueued } = answer
  const next = isQueued ? ', waiting…' : ''

  if (soFar) return <small className="muted">Running…</small>
  if (earlierVersion !== undefined)
    return <span className="tag">{`From v${earlierVersion}${next}`}</span>

  const what = answer.result?.unmocked
    ? 'Its simulated results no longer apply'
    : 'A mocked result has changed'
  return isOutdated && <span className="tag">{what + next}</span>
}

function Grade({ answer }: { readonly answer: Answer }): ReactNode {
  const { passes, runs, status, result, isWorse, isParked } = answer

  if (runs === 0) {
    const problem = result?.status === 'error' ? 'Error' : 'Did not complete'
    const hasProblem = !isParked && hasFailed(result)

    return (
      hasProblem && (
        <span className="grade" data-status="fail">
          <TriangleAlert aria-hidden />
          {problem}
        </span>
      )
    )
  }

  const isPass = status === 'pass' || (status !== 'fail' && passes === runs)
  return (
    <>
      <span className="grade" data-status={isPass ? 'pass' : 'fail'} title="Runs that passed">
        {isPass ? <Check role="img" aria-label="Passed" /> : <X role="img" aria-label="Failed" />}
        {passes}/{runs}
      </span>
      {isWorse && <span className="tag">worse</span>}
    </>
  )
}

function Pager({ answer, cell }: { readonly answer: Answer; readonly cell: string }): ReactNode {
  const { repeats, repeat } = answer
  if (repeats.length < 2) return null

  const place = repeats.indexOf(repeat)
  const turn = (by: number) => (): void =>
    pickRepeat(cell, repeats.at((place + by) % repeats.length) ?? repeat)

  return (
    <span className="row pager">
      <IconButton icon={ChevronLeft} label="Previous run" repeats onClick={turn(-1)} />
      <small className="muted">Run {repeat + 1}</small>
      <IconButton icon={ChevronRight} label="Next run" repeats onClick={turn(1)} />
    </span>
  )
}
