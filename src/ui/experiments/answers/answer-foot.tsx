import { Columns2, ThumbsDown, ThumbsUp } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Answer } from '../../../experiments/workbench/answers'
import type { Result } from '../../../formats/result'
import { count, formatCost, formatDuration, formatTokens } from '../../../lib/numbers'
import { Button, IconButton } from '../../base/controls/button'
import { experimentService } from '../../base/stores/experiments'
import { attempt } from '../../base/stores/notices'
import { showDialog } from '../../base/stores/screen'
import { openSession } from '../../base/stores/sessions'
import { RunsDialog } from '../runs-dialog'
import { useWorkbench } from '../use-experiment'

function shownId(): string {
  return useWorkbench.getState().editing?.id ?? ''
}

/** Opens a case's runs in full, with the run `key` on one side. */
export function showSideBySide(row: number, key: string): void {
  const show = async (): Promise<void> => {
    const runs = await (await experimentService()).shown.runsOf(shownId(), row)
    showDialog(<RunsDialog {...runs} opened={key} />)
  }
  attempt(show())
}

function overrule(key: string, verdict: Result['overruled']): void {
  attempt(experimentService().then((remote) => remote.overrule(shownId(), key, verdict)))
}

const VERDICTS = [
  { verdict: 'pass', icon: ThumbsUp, label: 'Mark as passed' },
  { verdict: 'fail', icon: ThumbsDown, label: 'Mark as failed' },
] as const

/** A run that broke has nothing to judge, and one that waits to be graded again has no verdict yet to overrule. */
function verdictsFor(result: Result): (typeof VERDICTS)[number][] {
  const { status, reason, overruled, isBroken } = result
  const isUngraded = status === 'unscored' && reason !== undefined

  return overruled || isBroken || isUngraded
    ? []
    : VERDICTS.filter(({ verdict }) => verdict !== status)
}

interface FootProps {
  readonly row: number
  readonly answer: Answer
  readonly result: Result
  readonly isReadOnly: boolean
}

/** What a run took, and what can be done with it. */
export function AnswerFoot({ row, answer, result, isReadOnly }: FootProps): ReactNode {
  const { key, overruled, ms, cost, tokens, steps } = result
  const { session } = answer
  // A server that reports no usage leaves the count at zero.
  const used = tokens > 0 && `${formatTokens(tokens)} tokens`
  const spent = cost === undefined ? used : formatCost(cost)
  const verdicts = isReadOnly ? [] : verdictsFor(result)

  return (
    <>
      {overruled && (
        <div className="row wrap overruled">
          <small>You marked it as {overruled === 'pass' ? 'passed' : 'failed'}.</small>
          <Button
            look="quiet"
            className="link"
            disabled={isReadOnly}
            onClick={() => overrule(key, undefined)}
          >
            Take back
          </Button>
        </div>
      )}
      <div className="row wrap answer-foot">
        <small className="muted" title={[count(steps, 'step'), used].filter(Boolean).join(', ')}>
          {[formatDuration(ms), spent].filter(Boolean).join(' · ')}
        </small>
        <span className="row answer-links">
          {session && (
            <Button look="quiet" className="link" onClick={() => attempt(openSession(session))}>
              Debug
            </Button>
          )}
          <span className="row push answer-actions">
            {verdicts.map(({ verdict, ...button }) => (
              <IconButton key={verdict} {...button} onClick={() => overrule(key, verdict)} />
            ))}
            <IconButton
              icon={Columns2}
              label="Show side by side"
              onClick={() => showSideBySide(row, key)}
            />
          </span>
        </span>
      </div>
    </>
  )
}
