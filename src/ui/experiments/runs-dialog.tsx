import { Bug } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { STATUS_WORDS } from '../../experiments/results/wording'
import { count, formatDuration, formatTokens } from '../../lib/numbers'
import { formatCalls } from '../../trace/call-text'
import type { StoredResult } from '../../worker/api'
import { Button } from '../base/controls/button'
import { Dialog } from '../base/controls/dialog'
import { Check, Select } from '../base/controls/fields'
import { MenuButton } from '../base/controls/menu'
import { SimulatedTag } from '../base/controls/simulated-tag'
import { WordDiff } from '../base/controls/word-diff'
import { attempt } from '../base/stores/notices'
import { closeDialog } from '../base/stores/screen'
import { openSession } from '../base/stores/sessions'
import { AnswerText } from './answers/answer-text'

interface Group {
  readonly name: string
  readonly runs: readonly StoredResult[]
}

interface RunPick {
  readonly name: string
  readonly run: number
}

function firstPick({ name = '', runs = [] }: Partial<Group> = {}): RunPick {
  return {
    name,
    run: Math.max(
      0,
      runs.findIndex(({ status }) => status !== 'pass'),
    ),
  }
}

/** The run `opened` beside the baseline's, or if it is the baseline's, beside the next column's. */
function firstPicks(groups: readonly Group[], opened: string | undefined): RunPick[] {
  const picks = [firstPick(groups[0]), firstPick(groups[1] ?? groups[0])]

  for (const [place, { name, runs }] of groups.entries()) {
    const run = runs.findIndex(({ key }) => key === opened)
    if (run >= 0) return picks.with(Math.min(place, 1), { name, run })
  }
  return picks
}

interface RunsProps {
  readonly title: string
  readonly groups: readonly Group[]
  /** The key of a run to begin with. */
  readonly opened?: string
}

/** Any two runs side by side. */
export function RunsDialog({ title, groups: all, opened }: RunsProps): ReactNode {
  const groups = all.filter(({ runs }) => runs.length > 0)
  const isAlone = groups.flatMap(({ runs }) => runs).length === 1
  const [picks, setPicks] = useState(firstPicks(groups, opened).slice(0, isAlone ? 1 : 2))
  const [isDiff, setIsDiff] = useState(false)

  const runs = picks.map(({ name, run }) => groups.find((group) => group.name === name)?.runs[run])
  const [before = '', after = ''] = runs.map((run) => run?.output)

  return (
    <Dialog
      title={title}
      description="Each run is a session that opens in the debugger."
      size="wide"
    >
      {!isAlone && <Check label="Mark the differences" value={isDiff} onChange={setIsDiff} />}
      <div className={isAlone ? undefined : 'halves sides'}>
        {Array.from(picks.entries(), ([side, pick]) => (
          <section key={side} className="stack" aria-label={side === 0 ? 'Left' : 'Right'}>
            <Picker
              groups={groups}
              pick={pick}
              onPick={(changed) => setPicks(picks.with(side, changed))}
            />
            <RunView run={runs[side]}>
              {isDiff && (
                <WordDiff before={before} after={after} side={side === 0 ? 'before' : 'after'} />
              )}
            </RunView>
          </section>
        ))}
      </div>
    </Dialog>
  )
}

function Picker({
  groups,
  pick,
  onPick,
}: {
  readonly groups: readonly Group[]
  readonly pick: RunPick
  readonly onPick: (pick: RunPick) => void
}): ReactNode {
  const runs = groups.find(({ name }) => name === pick.name)?.runs ?? []
  const names = runs.map(
    ({ status, overruled }, place) =>
      `Run ${place + 1}: ${overruled ? 'you marked it as ' : ''}${STATUS_WORDS[status]}`,
  )

  return (
    <div className="row">
      <Select
        label="Column"
        options={groups.map(({ name }) => name)}
        value={pick.name}
        onChange={(name) => onPick(firstPick(groups.find((group) => group.name === name)))}
      />
      <Select
        label="Run"
        options={names}
        value={names[pick.run] ?? ''}
        onChange={(name) => onPick({ ...pick, run: names.indexOf(name) })}
      />
    </div>
  )
}

function RunView({
  run,
  children,
}: {
  readonly run: StoredResult | undefined
  /** Stands in place of the answer. */
  readonly children: ReactNode
}): ReactNode {
  if (!run) return <p className="muted">Not run yet.</p>
  const { session, status, reason, calls, steps, tokens, ms, others = [] } = run
  const open = (id: string): void => attempt(openSession(id).then(closeDialog))

  return (
    <>
      {reason && (
        <p
          className="verdict prose"
          data-tone={status === 'unscored' || status === 'pass' ? undefined : 'bad'}
        >
          {reason}
        </p>
      )}
      <div className="whole-answer">
        {children ? <pre dir="auto">{children}</pre> : <AnswerText result={run} />}
      </div>
      <p className="muted">
        {formatCalls(calls)} <SimulatedTag amount={run.simulated ?? 0} /> · {count(steps, 'step')} ·{' '}
        {formatTokens(tokens)} tokens · {formatDuration(ms)}
      </p>
      <div className="row wrap">
        <Button icon={Bug} onClick={() => open(session)}>
          Open in the debugger
        </Button>
        {others.length > 0 && (
          <MenuButton
            items={others.map(({ id, name }, place) => ({
              label: `${place + 1}. ${name}`,
              run: () => open(id),
            }))}
          >
            {count(others.length, 'other session')}
          </MenuButton>
        )}
      </div>
    </>
  )
}
