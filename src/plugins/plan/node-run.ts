import { usageOf } from '../../agent/charge'
import type { State } from '../../agent/state'
import type { LogEvent } from '../../log/events'
import { addUsage, type Usage } from '../../log/request'
import type { NodeOutcome } from './events'

/** The work on one node, from its intro on. */
export interface NodeRun {
  readonly nodeId: string
  readonly phase: string
  description: string
  /** The seq of its intro, or of the revision that marked it done. */
  readonly seq: number
  /** The surface id of its first message. */
  readonly firstMessage: number
  readonly usage: Usage
  steps: number
  /** Set once it wants no more steps. */
  finished: NodeOutcome | undefined
  /** Its summary has been asked for, so steering no longer keeps it open. */
  leaving: boolean
  outcome: NodeOutcome | undefined
  summary: string | undefined
}

export function newRun(
  { nodeId, phase, description }: Pick<NodeRun, 'nodeId' | 'phase' | 'description'>,
  seq: number,
  { surface }: State,
): NodeRun {
  return {
    nodeId,
    phase,
    description,
    seq,
    firstMessage: surface.nextId,
    usage: { inputTokens: 0, outputTokens: 0 },
    steps: 0,
    finished: undefined,
    leaving: false,
    outcome: undefined,
    summary: undefined,
  }
}

export function foldRun(run: NodeRun, event: LogEvent): void {
  addUsage(run.usage, usageOf(event))

  if (event.type === 'step/start') {
    run.steps++
    run.finished = undefined
  }
  if (event.type === 'plan/finish') run.finished = event.data.outcome
  if (event.type === 'request/open' && event.data.purpose === 'summary') run.leaving = true
}
