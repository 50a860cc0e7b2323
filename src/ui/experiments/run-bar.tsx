import { Play, Square } from 'lucide-react'
import { type ReactNode, useEffect, useState } from 'react'
import type { Grid } from '../../experiments/grid'
import { needsOf } from '../../experiments/needs'
import { isDone, isUnrun } from '../../experiments/report'
import { messageOf } from '../../lib/errors'
import { Button } from '../base/controls/button'
import { Dialog, DialogFoot } from '../base/controls/dialog'
import { ReviewDialog } from '../base/review/review-dialog'
import { SecretsDialog } from '../base/review/secret-fields'
import { experimentService } from '../base/stores/experiments'
import { hasSecret, isEnabled } from '../base/stores/grants'
import { attempt } from '../base/stores/notices'
import { closeDialog, showDialog } from '../base/stores/screen'
import { inOrder } from '../base/stores/session'
import { assertSaved } from '../base/stores/unsaved'
import type { Progress } from './use-experiment'

const ESTIMATE_MS = 200

interface RunProps extends Progress {
  readonly id: string
  readonly grid: Grid | string
}

interface Remark {
  readonly grid: Grid | string
  readonly text: string | undefined
}

/** Says what a run would take before it starts, and shows its progress once it has started. */
export function RunBar({ id, grid, results, isRunning, access }: RunProps): ReactNode {
  // Each is said of one grid, and goes when the experiment changes.
  const [estimate, setEstimate] = useState<Remark>()
  const [stopped, setStopped] = useState<Remark>()
  const remarks = [stopped, estimate].flatMap(
    (remark) => (remark?.grid === grid && remark.text) || [],
  )
  const cells = typeof grid === 'string' ? [] : grid.cells
  const problem = typeof grid === 'string' ? grid : needsOf(grid).problem
  const done = cells.filter((cell) => isDone(cell, results)).length
  const unrun = cells.filter((cell) => isUnrun(cell, results)).length
  const finished = cells.filter(
    ({ key, pairing }) => results.get(key)?.gradedBy === pairing.gradedBy,
  ).length

  useEffect(() => {
    if (typeof grid === 'string' || isRunning || access !== 'own') return

    const ask = async (): Promise<void> =>
      setEstimate({ grid, text: await (await experimentService()).estimate(id) })
    const timer = setTimeout(() => attempt(inOrder(ask)), ESTIMATE_MS)
    return () => clearTimeout(timer)
  }, [id, grid, isRunning, access])

  const run = async (isApproved: boolean): Promise<void> => {
    setStopped(undefined)
    setEstimate(undefined)
    const remote = await inOrder(experimentService)
    setStopped({ grid, text: await remote.run(id, isApproved).catch(messageOf) })
  }

  const begin = async (ready: Grid): Promise<void> => {
    assertSaved()
    const { permissions, secrets, approvals } = needsOf(ready)
    const unreviewed = permissions.filter(({ text }) => !isEnabled(text))
    const missing = secrets.filter(({ origin, name }) => !hasSecret(origin, name))

    if (unreviewed.length > 0) showDialog(<ReviewDialog permissions={unreviewed} />)
    else if (missing.length > 0) showDialog(<SecretsDialog uses={missing} />)
    else if (approvals.length > 0 && unrun > 0)
      showDialog(<Approval tools={approvals} runs={unrun} onApprove={() => attempt(run(true))} />)
    else await run(false)
  }

  return (
    <div className="row run-bar">
      {isRunning ? (
        <Button
          icon={Square}
          onClick={() => attempt(experimentService().then((remote) => remote.cancel(id)))}
        >
          Cancel
        </Button>
      ) : (
        <Button
          look="primary"
          icon={Play}
          disabled={access !== 'own' || Boolean(problem) || done === cells.length}
          onClick={() => typeof grid !== 'string' && attempt(begin(grid))}
        >
          {done === cells.length || unrun === cells.length
            ? 'Run'
            : unrun > 0
              ? 'Resume'
              : 'Grade again'}
        </Button>
      )}
      {isRunning && <progress aria-label="Runs finished" value={finished} max={cells.length} />}
      <output aria-label="Experiment status" className={problem ? 'problem' : 'muted'}>
        {problem ?? (isRunning ? `${finished} of ${cells.length} runs` : remarks.join(' '))}
      </output>
    </div>
  )
}

function Approval({
  tools,
  runs,
  onApprove,
}: {
  readonly tools: string[]
  readonly runs: number
  readonly onApprove: () => void
}): ReactNode {
  const approve = (): void => {
    closeDialog()
    onApprove()
  }

  return (
    <Dialog
      title="Allow these tools?"
      description={`Each of ${runs} runs may call them, with no further question. They can change things outside.`}
    >
      <p className="prose mono">{tools.join(', ')}</p>
      <DialogFoot action="Allow and run" onAction={approve} />
    </Dialog>
  )
}
