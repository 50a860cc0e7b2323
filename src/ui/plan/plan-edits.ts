import { create } from 'zustand'
import type { PlanNode } from '../../plugins/plan/dag'
import { planSlice } from '../../plugins/plan/state'
import { editAtCursor } from '../stores/debugging'
import { useSession } from '../stores/session'

/** The node in the editor. One with an empty id is new. */
export const useEditedNode = create<{ node?: PlanNode }>(() => ({}))

export function editNode(node: PlanNode | undefined): void {
  useEditedNode.setState({ node })
}

function revise(change: (nodes: readonly PlanNode[]) => PlanNode[]): Promise<void> {
  const { plan } = planSlice.of(useSession.getState().view.state)
  return editAtCursor({ kind: 'plan', dag: change(plan?.nodes ?? []) })
}

export function addNode(added: PlanNode): Promise<void> {
  return revise((nodes) => [...nodes, added])
}

export function changeNode(id: string, change: (node: PlanNode) => PlanNode): Promise<void> {
  return revise((nodes) => nodes.map((node) => (node.id === id ? change(node) : node)))
}

export function link(source: string, target: string): Promise<void> {
  return changeNode(target, (node) => ({
    ...node,
    depends_on: [...new Set([...node.depends_on, source])],
  }))
}

/** The nodes that waited for it wait for what it waited for. */
export function removeNode({ id, depends_on: inherited }: PlanNode): Promise<void> {
  const bypass = (node: PlanNode): PlanNode => ({
    ...node,
    depends_on: [
      ...new Set(node.depends_on.flatMap((other) => (other === id ? inherited : other))),
    ],
  })
  return revise((nodes) => nodes.filter((node) => node.id !== id).map(bypass))
}
