import { type ReactNode, useState } from 'react'
import { count } from '../../../lib/numbers'
import type { ReplayResult } from '../../../rerun/replay'
import { Button } from '../../base/controls/button'
import { Dialog } from '../../base/controls/dialog'
import { useProblem } from '../../base/controls/problem'
import { ValueDiff } from '../../base/controls/value-diff'
import { ReviewDialog } from '../../base/review/review-dialog'
import { unreviewedHooks } from '../../base/review/unreviewed'
import { notify } from '../../base/stores/notices'
import { closeDialog, showDialog, useScreen } from '../../base/stores/screen'
import { selectEvent, useSession } from '../../base/stores/session'
import { agentOf, openSession } from '../../base/stores/sessions'
import { worker } from '../../base/stores/worker'

async function replayWithAgent(): Promise<void> {
  const { id, view } = useSession.getState()
  const result = await worker.replayChanged(
    id,
    agentOf(view.trace.head),
    'Replay with the changed agent',
  )
  const reused = `Reused ${count(result.requests, 'request')}`

  await openSession(result.id)
  useScreen.setState({ dialog: undefined, inspectorTab: result.difference ? 'Diff' : 'Summary' })
  notify({
    text: result.difference ? `${reused}, up to the first difference.` : `${reused}. None differs.`,
  })
}

export function ReplayDialog(): ReactNode {
  const id = useSession((store) => store.id)
  const [result, setResult] = useState<ReplayResult>()
  const [busy, setBusy] = useState(false)
  const [problem, guard] = useProblem()

  const start = (work: () => Promise<void>) => async (): Promise<void> => {
    const permissions = unreviewedHooks(useSession.getState().view.trace.log.events)
    if (permissions.length > 0) return showDialog(<ReviewDialog permissions={permissions} />)

    setBusy(true)
    await guard(work)
    setBusy(false)
  }

  return (
    <Dialog
      title="Replay"
      size={result?.difference && 'medium'}
      description="Runs the loop again on the recorded replies and results. Nothing is sent, and no tool runs."
    >
      <Button disabled={busy} onClick={start(async () => setResult(await worker.replay(id)))}>
        Check this log
      </Button>
      <small className="muted">Tests that the loop still reproduces every event and request.</small>

      <Button disabled={busy} onClick={start(replayWithAgent)}>
        Replay with the agent as it is now
      </Button>
      <small className="muted">
        Change the agent first. A new session reuses the recording, and pauses at the first request
        that differs.
      </small>

      {busy && <progress aria-label="Replaying" />}
      {problem}
      {result && !busy && <Verdict result={result} />}
    </Dialog>
  )
}

function Verdict({
  result: { requests, difference },
}: {
  readonly result: ReplayResult
}): ReactNode {
  if (!difference)
    return <p role="alert">Reproduced {count(requests, 'request')}, with no difference.</p>

  const show = (): void => {
    selectEvent(difference.seq)
    closeDialog()
  }

  return (
    <>
      <div className="heading">
        <span role="alert">
          First difference at event {difference.seq} ({difference.type})
        </span>
        <Button onClick={show}>Show it</Button>
      </div>
      <ValueDiff before={difference.recorded} after={difference.replayed} />
    </>
  )
}
