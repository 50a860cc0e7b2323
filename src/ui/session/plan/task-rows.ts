import { countBefore } from '../../../log/log'
import type { NodeState } from '../../../plugins/plan/state'
import { isFailedCall } from '../../../trace/failure'
import type { OtherPlan } from '../../../trace/other-plans'
import type { Task, TaskState } from '../../../trace/other-plans/task-list'
import type { Span } from '../../../trace/span'
import type { Trace } from '../../../trace/trace'
import { stepRange } from './step-range'

const ICONS: Record<TaskState, NodeState> = {
  pending: 'ready',
  'in progress': 'running',
  blocked: 'waiting',
  done: 'done',
  cancelled: 'skipped',
}

export interface TaskRow {
  readonly task: Task
  readonly icon: NodeState
  readonly name: string
  readonly facts: string
  readonly detail: string
  /** The calls that failed while it was in progress. */
  readonly failures: number
  /** Where work on it began, or else the call that gave it its state. */
  readonly start: Span
}

/** What the panel says of each task of a list, at the cursor `at`. */
export function taskRows({ tasks, hasIds }: OtherPlan, trace: Trace, at: number): TaskRow[] {
  const unfinished = new Set(tasks.filter(isUnfinished).map(({ id }) => id))
  const failed = trace.spans.filter((span) => isFailedCall(span, at))

  return tasks.map((task) => {
    const { id, text = '', detail, state, needs, work, setBy } = task
    const start = work[0]?.from ?? setBy
    const awaited = isUnfinished(task) ? needs.filter((other) => unfinished.has(other)) : []
    const waiting = awaited.length > 0 && `Waits for #${awaited.join(', #')}`

    return {
      task,
      icon: waiting && state === 'pending' ? 'waiting' : ICONS[state],
      name: hasIds ? `#${id} ${text}` : text,
      facts: factsOf(task, start),
      detail: [waiting, detail !== text && detail].filter(Boolean).join(' · '),
      failures: work.reduce(
        (sum, { from, to }) =>
          sum + countBefore(failed, to?.seq ?? at) - countBefore(failed, from.seq),
        0,
      ),
      start,
    }
  })
}

/** Whether a task was in progress at an event. */
export function isWorkedOn({ work }: Task, seq: number): boolean {
  return work.some(({ from, to }) => from.seq <= seq && seq < (to?.seq ?? Infinity))
}

function isUnfinished({ state }: Task): boolean {
  return state !== 'done' && state !== 'cancelled'
}

function factsOf({ state, setBy }: Task, start: Span): string {
  if (state === 'pending') return state
  if (state === 'in progress' || state === 'blocked') return `${state} · since step ${setBy.step}`
  return `${state} · ${stepRange(start, setBy)}`
}
