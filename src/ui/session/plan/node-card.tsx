import { Handle, type Node, type NodeProps, Position } from '@xyflow/react'
import { memo, type ReactNode } from 'react'
import { shallow } from 'zustand/shallow'
import { resume } from '../../../debugger/state'
import { count, formatTokens } from '../../../lib/numbers'
import type { PlanNode } from '../../../plugins/plan/dag'
import type { NodeState } from '../../../plugins/plan/state'
import { MoreMenu } from '../../base/controls/menu'
import { StateIcon } from '../../base/controls/state-icon'
import { addBreakpoint, removeBreakpoint, run } from '../../base/stores/debugging'
import { attempt } from '../../base/stores/notices'
import { selectEvent } from '../../base/stores/session'
import { editNode, removeNode } from './plan-edits'

type CardData = {
  readonly node: PlanNode
  readonly state: NodeState
  readonly summary: string | undefined
  readonly steps: number
  readonly tokens: number
  /** The seq of the node's intro, once the node has begun. */
  readonly seq: number | undefined
  readonly revision: number | undefined
  readonly hasBreakpoint: boolean
  readonly isSelected: boolean
  /** The agent stands at a stop inside this plan. */
  readonly isEditable: boolean
}

export type Card = Node<CardData, 'card'>

function NodeCard({ data }: NodeProps<Card>): ReactNode {
  const { node, state, summary, steps, tokens, seq, revision, hasBreakpoint, isEditable } = data
  const { id, description } = node
  const isOver = seq !== undefined && state !== 'running'

  const toggleBreakpoint = (): void =>
    hasBreakpoint ? removeBreakpoint({ kind: 'node', value: id }) : addBreakpoint('node', id)

  const items = [
    { label: 'Run to here', disabled: seq !== undefined, run: () => run(resume({ node: id })) },
    { label: 'Edit', disabled: isOver, run: () => editNode(node) },
    { label: 'Remove', disabled: isOver, run: () => attempt(removeNode(node)) },
  ]

  return (
    <div className="node-card" data-state={state} data-selected={data.isSelected}>
      <Handle type="target" position={Position.Left} isConnectable={isEditable} />
      <button
        type="button"
        className="node-main"
        title={`${id}: ${description}`}
        onClick={() => (seq === undefined ? toggleBreakpoint() : selectEvent(seq))}
      >
        <span className="row">
          <StateIcon state={state} />
          <b className="clip">{id}</b>
          {revision && <span className="tag">rev {revision}</span>}
        </span>
        <span className="node-text">{summary ?? description}</span>
        <small className="muted clip">
          {state}
          {steps > 0 && ` · ${count(steps, 'step')} · ${formatTokens(tokens)}`}
        </small>
      </button>

      <button
        type="button"
        className="node-breakpoint"
        aria-label={`Break at ${id}`}
        title={`Break at ${id}`}
        aria-pressed={hasBreakpoint}
        onClick={toggleBreakpoint}
      />
      {isEditable && <MoreMenu items={items} label={`Actions for ${id}`} />}
      <Handle type="source" position={Position.Right} isConnectable={isEditable} />
    </div>
  )
}

export const NODE_TYPES = { card: memo(NodeCard, (a, b) => shallow(a.data, b.data)) }
