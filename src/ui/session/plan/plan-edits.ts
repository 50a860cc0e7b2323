import { create } from 'zustand'
import type { PlanNode } from '../../../plugins/plan/dag'
import { planOf } from '../../../plugins/plan/state'
import { editAtCursor } from '../../base/stores/debugging'
import { useSession } from '../../base/stores/session'

/** The node in the editor. A node with an empty id is new. */
export const useEditedNode = create<{ node?: PlanNode }>(() => ({}))

export function editNode(node: PlanNode | undefined): void {
  useEditedNode.setState({ node })
}

function revise(change: (nodes: readonly PlanNode[]) => PlanNode[]): Promise<void> {
  const plan = planOf(useSession.getState().view.state)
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

/** The removed node's dependants inherit its dependencies, except any that they already have indirectly. */
export function removeNode({ id, depends_on: inherited }: PlanNode): Promise<void> {
  return revise((nodes) => {
    const rest = nodes.filter((node) => node.id !== id)

    return rest.map((node) => {
      if (!node.depends_on.includes(id)) return node

      const own = node.depends_on.filter((other) => other !== id)
      const before = withAncestors(own, rest)
      return { ...node, depends_on: [...own, ...inherited.filter((other) => !before.has(other))] }
    })
  })
}

function withAncestors(ids: readonly string[], nodes: readonly PlanNode[]): Set<string> {
  const found = new Set(ids)
  for (const id of found) {
    for (const other of nodes.find((node) => node.id === id)?.depends_on ?? []) found.add(other)
  }
  return found
}
