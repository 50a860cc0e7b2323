import { RotateCw } from 'lucide-react'
import type { ReactNode } from 'react'
import { lastOf, type TurnSpan } from '../../../trace/span'
import type { Trace } from '../../../trace/trace'
import { Button } from '../../base/controls/button'
import { stopBy } from '../../base/stores/cursor'
import { rerun } from '../../base/stores/debugging'
import { attempt } from '../../base/stores/notices'

function retry(trace: Trace, turn: TurnSpan): Promise<void> {
  const request = trace.lastBefore(Infinity, 'request')
  const hasFailed = request && request.seq > turn.seq && lastOf(request, 'request/error', Infinity)
  const stop = stopBy(trace, hasFailed ? request.seq : Infinity)
  if (stop && stop.seq > turn.seq) return rerun(stop.seq)

  // The turn failed before its first stop. Just before it, its message still waited in the inbox.
  return rerun(turn.seq, {}, { type: 'inbox/wake', data: {} })
}

/** Runs the last turn again from just before it failed. */
export function RetryTurn({ trace }: { readonly trace: Trace }): ReactNode {
  const turn = trace.lastBefore(Infinity, 'turn')
  if (!turn) return null

  return (
    <Button
      icon={RotateCw}
      className="retry"
      title="Try again from just before the failure, in a fork, with the agent as it is now"
      onClick={() => attempt(retry(trace, turn))}
    >
      Retry
    </Button>
  )
}
