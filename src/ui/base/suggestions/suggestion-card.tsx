import { Check } from 'lucide-react'
import { type ReactNode, useRef } from 'react'
import type { Fixes, MeasuredSuggestion, WorseCase } from '../../../cause/fix/findings'
import { type Standing, standingOf, subjectOf, textAfter } from '../../../cause/fix/suggestion'
import { textFor } from '../../../cause/fix/texts'
import { describeFailures, describeVerdict } from '../../../cause/fix/wording'
import type { Suggestion } from '../../../formats/experiment-file'
import { count } from '../../../lib/numbers'
import { Button } from '../controls/button'
import { CopyButton } from '../controls/copy-button'
import { useProblem } from '../controls/problem'
import { WordDiff } from '../controls/word-diff'
import type { FixHost } from './fix-host'
import { OutcomeDetails } from './outcome-details'

interface CardProps {
  readonly host: FixHost
  readonly fixes: Fixes
  readonly measured: MeasuredSuggestion
  readonly afterTaking: ReactNode
}

export function SuggestionCard(props: CardProps): ReactNode {
  const { host, fixes, measured } = props
  const { suggestion, outcome, verdict, worse } = measured
  const { runs, passes } = fixes.baseline

  return (
    <li className="suggestion">
      <div className="row wrap">
        <b className="grow" data-verdict={verdict}>
          {describeVerdict(measured, fixes)}
        </b>
        <span>
          {describeFailures(outcome)}
          <span className="muted">
            , against {runs - passes} of {runs}
          </span>
        </span>
      </div>
      {suggestion.reason && <p className="prose">{suggestion.reason}</p>}
      <figure>
        <figcaption className="muted">In {subjectOf(suggestion)}</figcaption>
        <p className="prose">
          <WordDiff before={suggestion.before} after={textAfter(suggestion)} isCut />
        </p>
      </figure>
      <OutcomeDetails outcome={outcome} onOpen={host.openRun} />
      {worse.length > 0 && <WorseCases cases={worse} />}
      <Taking {...props} />
    </li>
  )
}

function WorseCases({ cases }: { readonly cases: readonly WorseCase[] }): ReactNode {
  return (
    <details>
      <summary className="caveat">Failed more often on {count(cases.length, 'case')}</summary>
      <ul>
        {cases.map(({ row, title, samples: [baseline, edited] }) => (
          <li key={row} className="prose">
            {title}: {describeFailures(edited)}
            <span className="muted">, and with no edit {describeFailures(baseline)}</span>
          </li>
        ))}
      </ul>
    </details>
  )
}

function Taking({ host, fixes, measured, afterTaking }: CardProps): ReactNode {
  const { suggestion, verdict } = measured
  const standing = standingOf(suggestion, textFor(suggestion, host.textsFor(fixes)))
  const [problem, guard] = useProblem(standing)
  const isTaking = useRef(false)

  const take = async (): Promise<void> => {
    if (isTaking.current) return

    isTaking.current = true
    await guard(() => host.take(suggestion, fixes))
    isTaking.current = false
  }
  const remark = remarkOn(standing, suggestion)

  return (
    <>
      {remark && <small className="caveat">{remark}</small>}
      <div className="row wrap">
        <Button
          look={verdict === 'better' && standing === 'ready' ? 'primary' : 'plain'}
          icon={standing === 'taken' ? Check : undefined}
          disabled={host.isReadOnly || standing === 'taken' || standing === 'misfit'}
          onClick={take}
        >
          {TAKE[standing]}
        </Button>
        {(host.isInUsersCode || standing === 'misfit') && (
          <CopyButton text={textAfter(suggestion)} label="Copy the edited text" isWorded />
        )}
        {standing === 'taken' && afterTaking}
      </div>
      {standing === 'taken' && host.isInUsersCode && (
        <small className="muted">Your own code has not changed. Make the edit there too.</small>
      )}
      {problem}
    </>
  )
}

const TAKE: Record<Standing, string> = {
  ready: 'Take',
  changed: 'Take anyway',
  taken: 'Taken',
  misfit: 'Take',
}

function remarkOn(standing: Standing, suggestion: Suggestion): string | undefined {
  const changed = `Since this was suggested, ${subjectOf(suggestion)} has changed`

  if (standing === 'misfit') return `${changed}, and the edit no longer fits.`
  return standing === 'changed'
    ? `${changed}. The two changes were not measured together.`
    : undefined
}
